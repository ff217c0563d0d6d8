//! The chiton module.
