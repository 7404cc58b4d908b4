//! The core group, `v1`.

mod config_map;
