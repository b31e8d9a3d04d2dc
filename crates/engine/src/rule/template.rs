//! Rules written out for people: `decor(place:same, level) ... -> it has {level} decor <1>`.

use std::fmt::{self, Display, Formatter, Write};

use super::{Manner, Order, Rule, Step, Text, Token};
use crate::Derivation;
use crate::prepare::Marks;

impl Derivation {
    pub(crate) fn from_preorder<'a>(
        rules: impl IntoIterator<Item = &'a Rule, IntoIter: DoubleEndedIterator>,
    ) -> Option<Self> {
        let mut done: Vec<Self> = Vec::new();
        for rule in rules.into_iter().rev() {
            let children = rule.sites().filter_map(|_| done.pop()).collect();
            done.push(Self { rule: rule.id(), template: rule.to_string(), children });
        }
        done.pop()
    }
}

impl Rule {
    fn site_number(&self, step: usize) -> usize {
        self.sites().take_while(|&(index, _)| index <= step).count()
    }

    fn label_at(&self, step: u16) -> &str {
        self.plan.get(usize::from(step)).and_then(Step::label).map_or("*", |label| label)
    }

    fn write_plan(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let (mut depth, mut first) = (0, true);
        for (index, step) in self.plan.iter().enumerate() {
            if !first && !matches!(step, Step::Leave) {
                out.write_str(", ")?;
            }
            if let Step::Enter { order, .. } | Step::Say(super::Say { order, .. }) = step {
                let sign = match order {
                    Order::InPlace => "",
                    Order::Ahead => "^",
                    Order::Behind => "~",
                };
                write!(out, "{sign}{}", self.label_at(index as u16))?;
            }
            first = matches!(step, Step::Enter { .. });
            match step {
                Step::Enter { .. } => {
                    depth += 1;
                    out.write_char('(')?;
                }
                Step::Say(say) => {
                    match &say.manner {
                        Manner::Worded(value) => write!(out, "={value:?}")?,
                        Manner::Described(Some(class)) => write!(out, " is {class:?}")?,
                        _ => {}
                    }
                    if say.needs != Marks::NEW {
                        write!(out, ":{}", say.needs.name())?;
                    }
                }
                Step::Site(_) => write!(out, "<{}>", self.site_number(index))?,
                Step::Leave if index == 0 => out.write_str("()")?,
                Step::Leave => {}
            }
            if matches!(step, Step::Site(_) | Step::Leave) && depth > 0 {
                depth -= 1;
                out.write_char(')')?;
            }
        }
        Ok(())
    }

    fn write_text(&self, text: &Text, out: &mut Formatter<'_>) -> fmt::Result {
        match text {
            Text::Literal(word) => out.write_str(word),
            Text::Label(_) => out.write_str("{label}"),
            Text::Slot(step, copying) => {
                write!(out, "{{{}", self.label_at(*step))?;
                if let Some(field) = &copying.field {
                    write!(out, ".{field}")?;
                }
                if copying.magnitude {
                    out.write_str(".magnitude")?;
                }
                write!(out, "}}{}", copying.suffix.as_deref().unwrap_or(""))
            }
        }
    }
}

impl Display for Rule {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        self.write_plan(out)?;
        out.write_str(" ->")?;
        let mut after_arc = false;
        for (index, token) in self.form.iter().enumerate() {
            if index == 0 || !after_arc && !matches!(token, Token::Word { glued: true, .. } | Token::Close) {
                out.write_char(' ')?;
            }
            after_arc = matches!(token, Token::Arc(_));
            match token {
                Token::Word { text, attachment, .. } => {
                    self.write_text(text, out)?;
                    if let Some(attachment) = attachment {
                        write!(out, "/{}", attachment.rsplit(' ').next().unwrap_or(""))?;
                    }
                }
                Token::Break => out.write_char('¶')?,
                Token::Arc(label) => write!(out, "{label}:")?,
                Token::Open { label, .. } => {
                    out.write_char('[')?;
                    self.write_text(label, out)?;
                }
                Token::Feature { name, value } => {
                    write!(out, "{name}=")?;
                    self.write_text(value, out)?;
                }
                Token::Close => out.write_char(']')?,
                Token::ValueReference(step) => write!(out, "@{}", self.label_at(*step))?,
                Token::NodeReference(offset) => write!(out, "@{offset:+}")?,
                Token::Site(step) => write!(out, "<{}>", self.site_number(usize::from(*step)))?,
            }
        }
        Ok(())
    }
}
