//! What rule files mean: the texts that they give, and why they give none.

mod alto;
mod chains;
mod choosing;
mod compiling;
mod details;
mod examples;
mod guesses;
mod limits;
mod nested;
mod oracle;
mod refusals;
mod rows;

use sentplan_rules::{GenerateError, Grammar, Options, Output, RuleFile};
use sentplan_tree::{Context, Tree};

const CLUBS: &str = include_str!("../../../../examples/clubs/clubs.toml");
const EARNINGS: &str = include_str!("../../../../examples/rules/earnings.toml");

struct Rules(Grammar);

impl Rules {
    fn new(source: &str) -> Self {
        let file = RuleFile::parse(source).unwrap_or_else(|faults| panic!("{faults}"));
        Self(Grammar::compile(&file).unwrap_or_else(|faults| panic!("{faults}")))
    }

    fn generate(&self, plan: &str, options: &Options) -> Result<Vec<Output>, GenerateError> {
        self.0.generate(&parse(plan), &Context::new(), options)
    }

    #[track_caller]
    fn best(&self, plan: &str, options: &Options) -> Output {
        self.generate(plan, options).unwrap_or_else(|error| panic!("{plan}: {error}")).remove(0)
    }

    /// The texts, or the message of the error.
    fn texts(&self, plan: &str, options: &Options) -> Vec<String> {
        match self.generate(plan, options) {
            Ok(outputs) => outputs.into_iter().filter_map(|output| output.text).collect(),
            Err(error) => vec![error.to_string()],
        }
    }

    #[track_caller]
    fn check_with(&self, plan: &str, options: &Options, expected: &str) {
        assert_eq!(self.texts(plan, options), [expected], "{plan}");
    }

    /// Checks the best text, and that the rules know it for one of theirs.
    #[track_caller]
    fn check(&self, plan: &str, expected: &str) {
        self.check_with(plan, &Options::default(), expected);
        assert!(self.0.derives(&parse(plan), &Context::new(), expected), "{plan} is not derived as {expected}");
    }

    #[track_caller]
    fn refusal(&self, plan: &str) -> GenerateError {
        match self.generate(plan, &Options::default()) {
            Ok(outputs) => panic!("{plan} is said as {:?}", outputs[0].text),
            Err(error) => error,
        }
    }
}

fn parse(plan: &str) -> Tree {
    Tree::parse_plan(plan).unwrap_or_else(|error| panic!("{plan}: {error}"))
}

fn n_best(n_best: usize) -> Options {
    Options { n_best, ..Options::default() }
}
