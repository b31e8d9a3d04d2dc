//! The learner as its users meet it: examples go in, and the rule file that comes out says new plans.

mod cases;
mod conditions;

mod learning;
mod limits;
mod numbers;
mod reports;
mod sheets;
mod support;
mod writing;
