//! Seeded burrows.
