//! All that the core knows of the outside, and all that it asks to have changed there.

mod effect;
mod git;
mod inventory;
mod reading;
mod work;

pub use effect::{Effect, EffectFailure, Heir, Kept};
pub use git::{Difference, Git, Layout};
pub use inventory::{FileSet, Inventory, InventoryUpdate};
pub(crate) use reading::TICK;
pub use reading::{HostSettings, Installation, World};
pub use work::{Stash, StatusScope, Uncommitted, Work};
