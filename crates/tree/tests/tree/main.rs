//! The written forms of plans, and the limits on trees.

#![cfg(test)]

mod json;
mod limits;
mod notation;
mod properties;
