//! All that the core knows of the outside, and all that it asks to have changed there.

mod effect;
mod git;
mod inventory;
mod reading;

pub use effect::{Effect, EffectFailure, Heir, Kept};
pub use git::{Difference, Git, Layout, StagingReach, Uncommitted};
pub use inventory::{FileSet, Inventory, InventoryUpdate};
pub use reading::{HostSettings, Installation, World};
