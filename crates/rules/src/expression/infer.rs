//! Checking an expression before there is a row: its kinds, and its closed values.

use std::cell::RefCell;

use indexmap::IndexSet;
use sentplan_values::cell::flag_word;

use super::Expression;
use super::kinds::Kinds;
use super::operators::{PARTS, arithmetic, order};
use super::syntax::{Call, Comparison, Node, Operator};
use crate::check::did_you_mean;
use crate::{Locale, Value};

/// A value of each kind on which arithmetic works. What it does with them shows what it does with the kind.
const SAMPLES: [&str; 6] = ["1", "2027-03-04", "09:30", "2027-03-04T09:30", "PT1H", "text"];

/// What is known of a value.
#[derive(Clone, Debug)]
pub(crate) struct Known<'a> {
    pub kinds: Kinds,
    /// All the texts that it, or an item of it, can be. Empty if it is open.
    pub values: IndexSet<&'a str>,
    pub is_flag: bool,
}

impl From<Kinds> for Known<'_> {
    fn from(kinds: Kinds) -> Self {
        Self { kinds, values: IndexSet::new(), is_flag: false }
    }
}

struct Inference<'a, 'k> {
    names: &'a [String],
    known: &'a [&'a Known<'k>],
    locale: &'a Locale,
    mistake: RefCell<Option<String>>,
}

impl Expression {
    /// The kinds that it can have, given what is known of each of its names, or its first mistake.
    pub(crate) fn infer(&self, known: &[&Known], locale: &Locale) -> Result<Kinds, String> {
        let inference = Inference { names: &self.names, known, locale, mistake: RefCell::default() };
        let kinds = inference.kinds(&self.root);
        inference.mistake.into_inner().map_or(Ok(kinds), Err)
    }
}

impl Inference<'_, '_> {
    fn refuse(&self, message: impl FnOnce() -> String) -> Kinds {
        self.mistake.borrow_mut().get_or_insert_with(message);
        Kinds::ANY
    }

    /// "price (a number)", or just "a number".
    fn describe(&self, node: &Node, kinds: Kinds) -> String {
        match node {
            Node::Name(index) => format!("{} ({kinds})", self.names[*index]),
            Node::Constant(value) => format!("{} ({kinds})", value.literal()),
            _ => kinds.to_string(),
        }
    }

    fn kinds(&self, node: &Node) -> Kinds {
        let children = node.children();
        let of: Vec<_> = children.iter().map(|child| self.kinds(child)).collect();
        let any_of = |kinds: &[Kinds]| kinds.iter().fold(Kinds::NONE, |all, kinds| all.or(*kinds));
        match node {
            Node::Constant(value) => Kinds::of(value),
            Node::Blank => Kinds::ANY,
            Node::Name(index) => self.known[*index].kinds,
            Node::List(_) => Kinds::LIST,
            Node::Map(_) => Kinds::MAP,
            Node::Given(_) | Node::Not(_) => Kinds::BOOL,
            Node::Default(..) | Node::All(_) | Node::Any(_) => any_of(&of),
            Node::If(_) => any_of(&of[1..]),
            Node::Item(value, key) => self.item(value, of[0], key),
            Node::Arithmetic(left, operator, right) => self.arithmetic((left, of[0]), *operator, (right, of[1])),
            Node::Compare(_, rest) => {
                for (at, (comparison, _)) in rest.iter().enumerate() {
                    self.compare((children[at], of[at]), *comparison, (children[at + 1], of[at + 1]));
                }
                Kinds::BOOL
            }
            Node::Call(call) => self.call(call, of[0]),
        }
    }

    fn item(&self, value: &Node, kinds: Kinds, key: &Node) -> Kinds {
        if kinds.meets(Kinds::TEXT.or(Kinds::MAP)) {
            return Kinds::ANY;
        }
        let Some(name) = key.constant().and_then(Value::as_text) else {
            return if kinds.meets(Kinds::LIST) {
                Kinds::ANY
            } else {
                self.refuse(|| format!("{} has no items", self.describe(value, kinds)))
            };
        };
        let owners = [Kinds::DAY, Kinds::TIME.or(Kinds::DATE_TIME), Kinds::DURATION];
        let parts: Vec<_> = owners
            .into_iter()
            .zip(PARTS)
            .filter(|(owner, _)| kinds.meets(*owner))
            .flat_map(|(_, parts)| parts)
            .copied()
            .collect();
        // A number may be given fields, as 1 may have the text "gold".
        if parts.contains(&name) {
            Kinds::NUMBER
        } else if kinds.meets(Kinds::NUMBER) && super::bind::find(name).is_err() {
            Kinds::ANY
        } else {
            self.refuse(|| {
                let hint = if super::bind::find(name).is_ok() {
                    format!("; write |{name}")
                } else {
                    did_you_mean(name, parts)
                };
                format!("{} has no part \"{name}\"{hint}", self.describe(value, kinds))
            })
        }
    }

    fn arithmetic(&self, left: (&Node, Kinds), operator: Operator, right: (&Node, Kinds)) -> Kinds {
        if left.1 == Kinds::ANY || right.1 == Kinds::ANY {
            return Kinds::ANY;
        }
        let (lefts, rights) = (samples(left), samples(right));
        let results = lefts.iter().flat_map(|left| rights.iter().filter_map(|right| arithmetic(left, operator, right)));
        results.map(|result| Kinds::of(&result)).reduce(Kinds::or).unwrap_or_else(|| {
            let hint = if operator == Operator::Add && left.1.or(right.1).meets(Kinds::TEXT) {
                "; join texts with ~"
            } else {
                ""
            };
            self.refuse(|| {
                format!(
                    "{} does not work on {} and {}{hint}",
                    operator.symbol(),
                    self.describe(left.0, left.1),
                    self.describe(right.0, right.1)
                )
            })
        })
    }

    fn compare(&self, left: (&Node, Kinds), comparison: Comparison, right: (&Node, Kinds)) {
        if !matches!(comparison, Comparison::In | Comparison::NotIn) {
            self.match_kinds(left, right);
            if matches!(comparison, Comparison::Equal | Comparison::Unequal) {
                self.match_values(left.0, right.0);
                self.match_values(right.0, left.0);
            }
        } else if let Some(Value::List(items)) = right.0.constant() {
            for item in items.iter().map(|item| (Node::Constant(item.clone()), Kinds::of(item))) {
                self.match_kinds(left, (&item.0, item.1));
                self.match_values(left.0, &item.0);
            }
        } else if right.1 == Kinds::LIST {
            self.match_values(right.0, left.0);
        } else if !(right.1.meets(Kinds::LIST.or(Kinds::MAP))
            || (left.1.meets(Kinds::TEXT) && right.1.meets(Kinds::TEXT)))
        {
            self.refuse(|| {
                format!("cannot look for {} in {}", self.describe(left.0, left.1), self.describe(right.0, right.1))
            });
        }
    }

    fn match_kinds(&self, left: (&Node, Kinds), right: (&Node, Kinds)) {
        let is_flag = |(node, kinds): (&Node, Kinds)| kinds == Kinds::BOOL || self.is_flag(node);
        let are_alike = left.1.meets(right.1)
            || (is_flag(left) && is_flag(right))
            || samples(left).iter().any(|one| samples(right).iter().any(|other| order(one, other).is_some()));
        if matches!((left.0, right.0), (Node::Blank, _) | (_, Node::Blank)) {
            self.refuse(|| "nothing compares with none; write \"is given\" or \"is not given\"".into());
        } else if !are_alike {
            let hint = match left.1.or(right.1) {
                kinds if kinds.meets(Kinds::DAY) => "; write a date in quotes, as in '2027-03-04'",
                kinds if kinds.meets(Kinds::TIME.or(Kinds::DURATION)) => "; write a time in quotes, as in '09:30'",
                _ => "",
            };
            self.refuse(|| {
                format!(
                    "cannot compare {} with {}{hint}",
                    self.describe(left.0, left.1),
                    self.describe(right.0, right.1)
                )
            });
        }
    }

    fn is_flag(&self, node: &Node) -> bool {
        matches!(node, Node::Name(index) if self.known[*index].is_flag)
    }

    fn match_values(&self, closed: &Node, other: &Node) {
        let Some(text) = other.constant().and_then(Value::as_text) else { return };
        let (name, values) = match closed {
            Node::Name(index) => (self.names[*index].as_str(), &self.known[*index].values),
            Node::Call(call) => (call.function.name, &call.function.values.iter().copied().collect()),
            _ => return,
        };
        if !(values.is_empty() || values.contains(text) || (self.is_flag(closed) && flag_word(text).is_some())) {
            self.refuse(|| {
                let hint = Some(did_you_mean(text, values.iter().copied())).filter(|hint| !hint.is_empty());
                let all = || format!("; it is one of {:?}", Vec::from_iter(values.iter().take(20)));
                format!("{name} is never {text:?}{}", hint.unwrap_or_else(all))
            });
        }
    }

    fn call(&self, call: &Call, input: Kinds) -> Kinds {
        let (function, name) = (call.function, call.function.name);
        let spelled = call.input.constant().map_or(input, |value| input.or(Kinds::of(&value.typed())));
        if call.is_mapped {
            Kinds::LIST
        } else if !spelled.meets(function.input) {
            let hint = if input == Kinds::TEXT && function.input.meets(Kinds::NUMBER) {
                "; |number takes the figure from a text"
            } else {
                ""
            };
            self.refuse(|| format!("{name} needs {}, not {}{hint}", function.input, self.describe(&call.input, input)))
        } else if matches!(name, "words" | "ordinal") && self.locale.words(2, name == "ordinal", None).is_none() {
            self.refuse(|| {
                format!("{name} has no number words for this language; give them in a list: ['zero', 'one'][n]")
            })
        } else if name == "duration" && input == Kinds::NUMBER && call.arguments.first().is_none_or(Option::is_none) {
            self.refuse(|| "duration needs the unit of a number, as in duration('minutes')".into())
        } else if name == "abs" && input != Kinds::ANY {
            input
        } else {
            function.output
        }
    }
}

/// Values that stand for all that a node can be. A text in quotes may spell a date or a time, but is never a number.
fn samples((node, kinds): (&Node, Kinds)) -> Vec<Value> {
    let kinds = match node.constant().map(Value::typed) {
        Some(Value::Number(_)) | None => kinds,
        Some(spelled) => Kinds::of(&spelled),
    };
    let all =
        SAMPLES.into_iter().map(|sample| Value::text(sample).typed()).chain([true.into(), Value::List([].into())]);
    all.filter(|sample| kinds.meets(Kinds::of(sample))).collect()
}
