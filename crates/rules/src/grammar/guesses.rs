//! The built-in rules, which are used only when guesses are asked for.
//!
//! They have no words. They take a plan apart, hand each part to `Text`, and spell out whatever that leaves unsaid.

use super::{Grammar, PatternId, Piece, Rule, RuleIndex, TemplateId};
use crate::pattern::{Order, Pattern};
use crate::{BackOffStep, Fault, Place, Wording};

/// The doubt of a text with any guess in it.
pub(crate) const GUESS_DOUBT: f64 = 0.75;

/// The names of the built-in rules. They and their variables start with a letter that keeps them apart from a file's.
const NAMES: [&str; 4] = ["Ω_guess", "Ω_each", "Ω_skip", "Ω_copy"];

/// The rule, the pattern, the wording, and whether it goes on to spell out what is left.
const WORDINGS: [(usize, Option<&str>, &str, bool); 7] = [
    (0, None, "{Text} ", true),
    (0, Some("[...ωitems]"), "{Ω_each(ωitems)} ", true),
    (0, Some("_(...ωitems)"), "{Ω_each(ωitems)} ", true),
    (1, Some("[]"), "", false),
    (1, Some("[ωfirst, ...ωitems]"), "{Ω_guess(ωfirst)} {Ω_each(ωitems)}", false),
    (2, None, "", false),
    (3, Some("ωvalue"), "{ωvalue}", false),
];

pub(super) const GUESS_COUNT: usize = WORDINGS.len();

#[derive(Clone, Copy, Default)]
pub(crate) struct Guesses {
    /// The position of the first built-in rule.
    first: usize,
}

impl Guesses {
    /// Where a text with guesses starts.
    pub fn start(self) -> RuleIndex {
        RuleIndex(self.first)
    }

    /// Stands in for a rule that has no wording that applies, and writes nothing.
    pub fn skip(self) -> RuleIndex {
        RuleIndex(self.first + 2)
    }

    /// Stands in for a rule that has no wording for a value, and copies the value.
    pub fn copy(self) -> RuleIndex {
        RuleIndex(self.first + 3)
    }

    pub fn has(self, rule: RuleIndex) -> bool {
        rule.0 >= self.first
    }
}

impl Grammar {
    pub(super) fn add_guesses(&mut self) -> Result<(), Fault> {
        self.guesses = Guesses { first: self.rules.len() };
        for name in NAMES {
            if self.rules.insert(name.into(), Rule::default()).is_some() {
                return Err(Fault::new(Place::Rule(name.into()), "this name is that of a built-in rule"));
            }
        }
        for (index, (rule, plan, say, spells)) in WORDINGS.into_iter().enumerate() {
            let (plan, back_off) = (plan.map(String::from), Some(BackOffStep::Guess));
            let wording = Wording { plan, doubt: Some(0.0), back_off, ..Wording::new(say) };
            let template = self.template(RuleIndex(self.guesses.first + rule), index, &wording);
            let mut template = template.map_err(|(_, cause)| Fault::new(Place::File, cause))?;
            template.display = "(a guess)".into();
            template.pieces = template.pieces.iter().cloned().chain(spells.then_some(Piece::Leftover)).collect();
            // Trying the parts of a group in other orders would gain nothing.
            if let (1, Some(PatternId(pattern))) = (rule, template.pattern) {
                let mut own = Pattern::clone(&self.patterns[pattern]);
                if let Pattern::List(children) = &mut own {
                    children.order = Order::Written;
                }
                template.pattern = Some(PatternId(self.patterns.insert_full(format!("Ω{index}").into(), own.into()).0));
            }
            self.templates.push(template);
        }
        Ok(())
    }

    pub(crate) fn is_guess(&self, template: TemplateId) -> bool {
        self.guesses.has(self[template].rule)
    }
}
