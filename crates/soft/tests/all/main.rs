//! Soft bodies alone.
