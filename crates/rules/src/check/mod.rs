//! The checker, which finds the mistakes in a rule file before any row does.

mod fault;
mod hint;

pub use fault::{Fault, Faults, Place};
pub(crate) use hint::did_you_mean;
