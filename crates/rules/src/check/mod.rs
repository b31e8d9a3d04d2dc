//! The checker, which finds the mistakes in a rule file before any row does.

mod fault;

pub use fault::{Fault, Faults, Place};
