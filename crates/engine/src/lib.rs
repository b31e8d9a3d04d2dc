//! The sentence-planning engine.
