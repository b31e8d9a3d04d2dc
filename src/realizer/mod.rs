//! The realizer service, and the planner's use of one.
//!
//! [`openccg`] runs OpenCCG in a pool of JVMs, [`service`] puts that behind gRPC, and [`remote`] is the other end of the
//! wire, which knows the contract and nothing of OpenCCG. It uses [`fit`] to choose among parses.

mod failure;
mod fit;
pub(crate) mod openccg;
pub(crate) mod remote;
pub(crate) mod service;
