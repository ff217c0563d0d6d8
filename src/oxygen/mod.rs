//! The oxygen module.
