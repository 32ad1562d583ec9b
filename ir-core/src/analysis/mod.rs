//! Facts about a module, kept in side tables.

pub mod access;
