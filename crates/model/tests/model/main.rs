//! What users do with a model, on the sample sheets and on small corpora.
#![allow(clippy::unwrap_used)]

mod bans;
mod files;
mod forms;
mod inspect;
mod retype;
mod review;
mod sign_off;
mod support;
