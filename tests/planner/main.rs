//! The command line and the planner service, as real processes.
#![cfg(unix)]
#![allow(clippy::unwrap_used)]

mod capacity;
mod commands;
mod concurrency;
mod corrections;
mod durability;
mod examples;
mod generation;
mod missing;
mod model_files;
mod models;
mod operations;
mod replay;
mod replicas;
mod review;
mod rule_files;
mod running_text;
mod safety;
mod shutdown;
mod spreadsheets;
mod stored_formats;
mod support;
mod tables;
mod training;
mod trust;
