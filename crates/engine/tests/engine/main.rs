//! The learner as its users meet it: examples go in, and the rule file that comes out says new plans.
#![allow(clippy::unwrap_used)]

mod additions;
mod cases;
mod conditions;
mod few_plans;
mod few_rows;
mod forms;
mod guarantees;
mod labels;
mod learning;
mod limits;
mod nested;
mod numbers;
mod reader;
mod relations;
mod reports;
mod running_text;
mod sheets;
mod support;
mod untidy;
mod writing;
