//! PowerShell's words and cmdlets. The walker follows them, as it does Bash's.

pub(crate) mod cmd;
pub(crate) mod cmdlets;
pub(crate) mod parameters;
pub(crate) mod tokens;
pub(crate) mod values;
