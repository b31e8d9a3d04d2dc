//! Synchronous rules: an elementary tree of the text plan paired with one of the logical form.
//!
//! Both trees are flat, in preorder. The plan side reads as a walk that starts among the children of some node and ends
//! by leaving that node, so one rule can take a few children and leave the rest to a site. That is the spine which lets
//! a grammar say nodes with more children than it ever saw.

mod id;
mod location;
mod template;

use sentplan_tree::{Kind, field};
use serde::{Deserialize, Serialize};

pub(crate) use self::location::{Category, Location};
use crate::prepare::{Agreement, ItemId, Marks, Mention, Value};
use crate::symbol::{Name, Symbol};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Rule {
    pub plan: Vec<Step>,
    pub form: Vec<Token>,
}

/// A step of the walk over the plan.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Step {
    /// Goes down into a child. Entering a value makes it its own only child. No label matches any child.
    Enter { label: Option<Name>, order: Order },
    /// Takes a child whole.
    Say(Say),
    /// Goes up, leaving the children that remain to a substitution site.
    Site(Site),
    /// Goes up. No child may remain.
    Leave,
}

/// How a child is taken, compared with the order that the plan gives it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Order {
    InPlace,
    /// Before a sibling that the plan puts first.
    Ahead,
    /// After a sibling that the plan puts later.
    Behind,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Say {
    /// No label matches any value.
    pub label: Option<Name>,
    pub order: Order,
    pub manner: Manner,
    /// The marks that the value must have.
    pub needs: Marks,
    /// The marks that it must not have.
    pub avoids: Marks,
    /// What the value must agree with, where the rule does not name it.
    pub agreement: Option<Agreement>,
    /// Whether references further on may point at it.
    pub binds: bool,
    /// Whether the words of its fact begin with it.
    pub leads: bool,
}

/// How a rule says a value.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Manner {
    /// A slot copies it, or a field that names it.
    Copied,
    /// The rule's own words say this very value.
    Worded(Name),
    /// A slot copies its nearest class or, if a class is given, the rule's own words say that one.
    Described(Option<Name>),
    /// By a pronoun, a reference or nothing.
    Unnamed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Site {
    pub location: Location,
    /// Whether the sentence must go on after the site, so that nothing in it may end one.
    pub enclosed: bool,
}

/// A piece of a logical form. Numbers are positions in [`Rule::plan`].
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Token {
    /// A word of a phrase or dependency tree. In the latter, `attachment` places it in the tree.
    Word { text: Text, glued: bool, attachment: Option<Name> },
    /// The end of a sentence.
    Break,
    /// The label of the arc to the next node.
    Arc(Name),
    /// Starts a node of a semantic tree, which may stand for the value at `mention`.
    Open { kind: Kind, label: Text, mention: Option<u16> },
    /// A feature of the open node.
    Feature { name: Name, value: Text },
    /// Ends the open node.
    Close,
    /// Points at the node that stands for the value at this step.
    ValueReference(u16),
    /// Points at the node this many nodes on, or back.
    NodeReference(i16),
    /// Where the site at this step is filled in.
    Site(u16),
}

/// A string in a logical form.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Text {
    Literal(Name),
    /// A copy of the value at this step.
    Slot(u16, Copying),
    /// The label at this step, spelled out.
    Label(u16),
}

/// What a slot copies.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Copying {
    /// `None` is the value as it is displayed.
    pub field: Option<Name>,
    pub suffix: Option<Name>,
    /// Whether it leaves off a number's sign.
    pub magnitude: bool,
}

impl Copying {
    pub fn field(name: &Name) -> Self {
        Self { field: Some(name.clone()), ..Self::default() }
    }

    pub fn class() -> Self {
        Self::field(&Name::new(field::CLASS))
    }

    /// The text to copy, before any suffix, if the value has it.
    pub fn source<'a>(&self, value: &'a Value) -> Option<&'a Name> {
        self.field.as_ref().map_or(Some(value.display()), |name| value.field(name))
    }
}

impl Say {
    pub fn new(label: &Name, manner: Manner) -> Self {
        let label = Some(label.clone());
        Self {
            label,
            order: Order::InPlace,
            manner,
            needs: Marks::NEW,
            avoids: Marks::NEW,
            agreement: None,
            binds: false,
            leads: false,
        }
    }

    /// What saying `item` in this way adds to the discourse.
    pub fn mention(&self, item: ItemId) -> Mention {
        Mention {
            item,
            named: self.manner != Manner::Unnamed,
            needed: self.needs,
            binds: self.binds,
            leads: self.leads,
        }
    }
}

impl Step {
    pub fn enter(label: &Name) -> Self {
        Self::Enter { label: Some(label.clone()), order: Order::InPlace }
    }

    pub fn site(location: Location) -> Self {
        Self::Site(Site { location, enclosed: false })
    }

    /// The label that the step asks for, if it asks for one.
    pub fn label(&self) -> Option<&Name> {
        match self {
            Self::Enter { label, .. } | Self::Say(Say { label, .. }) => label.as_ref(),
            Self::Site(_) | Self::Leave => None,
        }
    }
}

impl Token {
    pub fn word(text: Text) -> Self {
        Self::Word { text, glued: false, attachment: None }
    }

    pub fn text(&self) -> Option<&Text> {
        match self {
            Self::Word { text, .. } | Self::Open { label: text, .. } | Self::Feature { value: text, .. } => Some(text),
            _ => None,
        }
    }

    /// This token for a plan side whose steps have moved.
    pub fn renumbered(&self, moved: impl Fn(u16) -> u16) -> Self {
        let mut token = self.clone();
        if let Self::Word { text, .. } | Self::Open { label: text, .. } | Self::Feature { value: text, .. } = &mut token
            && let Text::Slot(step, _) | Text::Label(step) = text
        {
            *step = moved(*step);
        }
        if let Self::Open { mention: Some(step), .. } | Self::ValueReference(step) | Self::Site(step) = &mut token {
            *step = moved(*step);
        }
        token
    }
}

impl Rule {
    /// The positions of the sites in the plan side, with the sites.
    pub fn sites(&self) -> impl DoubleEndedIterator<Item = (usize, &Site)> {
        self.plan.iter().enumerate().filter_map(|(index, step)| match step {
            Step::Site(site) => Some((index, site)),
            _ => None,
        })
    }

    /// This rule with `inner` substituted at the site at step `at`.
    pub fn substituted(&self, at: usize, inner: &Self) -> Self {
        let enclosed = matches!(self.plan[at], Step::Site(Site { enclosed: true, .. }));
        let inner_plan = inner.plan.iter().map(|step| match step {
            Step::Site(site) => Step::Site(Site { enclosed: site.enclosed || enclosed, ..*site }),
            other => other.clone(),
        });
        let plan = self.plan[..at].iter().cloned().chain(inner_plan).chain(self.plan[at + 1..].iter().cloned());
        let (at, grown) = (at as u16, inner.plan.len() as u16 - 1);
        let mut form = Vec::with_capacity(self.form.len() + inner.form.len());
        for token in &self.form {
            if *token == Token::Site(at) {
                form.extend(inner.form.iter().map(|token| token.renumbered(|step| step + at)));
            } else {
                form.push(token.renumbered(|step| if step > at { step + grown } else { step }));
            }
        }
        Self { plan: plan.collect(), form }
    }

    /// Equal for rules that say the same in the same words, whatever their sites and constraints.
    pub fn wording(&self) -> Symbol {
        let steps = self.plan.iter().map(|step| {
            let manner = if let Step::Say(say) = step { Some(&say.manner) } else { None };
            Symbol::fingerprint(&(step.label(), manner))
        });
        let tokens = self.form.iter().map(|token| match token {
            Token::Word { text, .. } => Symbol::fingerprint(text),
            other => Symbol::fingerprint(other),
        });
        Symbol::of_sequence(steps.chain(tokens))
    }

    pub fn says(&self) -> impl Iterator<Item = &Say> {
        self.plan.iter().filter_map(|step| if let Step::Say(say) = step { Some(say) } else { None })
    }
}
