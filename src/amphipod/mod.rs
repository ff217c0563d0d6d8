//! The amphipod module.
