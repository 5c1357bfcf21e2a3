//! What andon knows of Claude Code.
