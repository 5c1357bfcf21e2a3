//! PowerShell's words and cmdlets. The walker follows them, as it does Bash's.

pub(crate) mod cmdlets;
pub(crate) mod tokens;
