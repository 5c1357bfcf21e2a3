//! Plays a script through the real client, and reports what the model and the user were shown.
//!
//! ```ignore
//! isolated(|project| {
//!     project.write("src/app.py", "print('hello')\n");
//!     let outcome = project.session().prompt("Tidy up").play([bash("touch x"), say("Done.")]);
//!     assert_eq!(outcome.asked[0].tool, "Bash");
//!     outcome.after(0).assert_lacks("andon");
//! });
//! ```
//!
//! Add `--nocapture` to read the whole conversation. A failing test prints it anyway.

mod isolation;
mod model;
mod outcome;
mod project;
mod script;
mod session;

pub(crate) use isolation::isolated;
pub(crate) use outcome::*;
pub(crate) use project::{Project, succeed};
pub(crate) use script::*;
pub(crate) use session::{Answer, Plugin, Session};
