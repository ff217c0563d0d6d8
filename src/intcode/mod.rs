//! The intcode module.
