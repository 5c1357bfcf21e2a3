//! What andon reads and keeps on disk.
