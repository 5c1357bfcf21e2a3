//! Is the plan grounded, and is its evidence true?

pub mod assessment;
pub mod evidence;
