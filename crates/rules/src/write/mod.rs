//! Writes a derivation into one buffer.

mod bans;
mod guess;
mod spacing;

pub(crate) use bans::Bans;
pub(crate) use spacing::THE;

use self::spacing::Buffer;
use crate::form;
use crate::grammar::{Filters, Piece, Slot};
use crate::plan::{NodeId, NodeSet, Plan, Scope};
use crate::search::{SHALLOW, Step, with_stack};

/// Where a stretch of a text starts, and what wrote it. It ends where the next starts, and may be empty.
#[derive(Clone, Copy)]
pub(crate) struct Stretch {
    pub start: usize,
    pub step: usize,
    /// The value, if a slot or a guess wrote it.
    pub value: Option<NodeId>,
}

pub(crate) struct Written {
    pub text: String,
    /// Only if they were asked for.
    pub stretches: Vec<Stretch>,
}

impl Written {
    /// Each stretch with the bytes that it has.
    pub fn ranges(&self) -> impl Iterator<Item = (std::ops::Range<usize>, &Stretch)> {
        let ends = self.stretches.iter().skip(1).map(|next| next.start).chain([self.text.len()]);
        self.stretches.iter().zip(ends).map(|(stretch, end)| (stretch.start..end, stretch))
    }
}

/// Why a derivation has no text after all.
pub(crate) enum Unwritable {
    /// A slot has no value.
    Slot,
    /// The filters of a site give no value. These are the steps of the site's wording and of its filler.
    Filters([usize; 2]),
}

pub(crate) struct Writer<'a> {
    plan: &'a Plan<'a>,
    steps: &'a [Step],
    /// The position of the step that is to be written next.
    next: usize,
    buffer: Buffer,
    /// The nodes that are still to be guessed.
    lost: NodeSet,
}

impl<'a> Writer<'a> {
    pub fn new(plan: &'a Plan<'a>, steps: &'a [Step]) -> Self {
        Self { plan, steps, next: 0, buffer: Buffer::new(), lost: NodeSet::default() }
    }

    /// The whole text, with guessed words for the nodes that are `lost`.
    pub fn write(mut self, lost: &NodeSet, keeps_stretches: bool) -> Result<Written, Unwritable> {
        self.lost = lost.clone();
        self.buffer.stretches = keeps_stretches.then(Vec::new);
        self.write_step(0)?;
        Ok(self.buffer.finish())
    }

    /// The text as a site with these filters would have it.
    pub fn write_filtered(mut self, filters: Filters, scope: &Scope) -> Option<String> {
        self.write_step(0).ok()?;
        self.filter(0, filters, scope)?;
        Some(self.buffer.finish().text)
    }

    /// Writes the next step, with those that fill its sites. Returns where its text starts.
    fn write_step(&mut self, depth: usize) -> Result<usize, Unwritable> {
        let (step, mut start, grammar) = (self.next, self.buffer.text.len(), self.plan.grammar);
        let Some(Step { template, scope, .. }) = self.steps.get(step) else { return Ok(start) };
        self.next += 1;
        self.buffer.mark(step, None);
        for piece in &*grammar[*template].pieces {
            match piece {
                Piece::Words(words) if grammar.writes_forms => self.buffer.push_raw(&words.text, step),
                Piece::Words(words) => start = start.min(self.buffer.push_words(&words.text, step)),
                Piece::Slot(slot) => self.slot(step, slot).ok_or(Unwritable::Slot)?,
                Piece::Leftover => self.guess(step),
                Piece::Site(site) => {
                    let (filler, mut write) = (self.next, || self.write_step(depth + 1));
                    let inner = if depth < SHALLOW { write() } else { with_stack(write) }?;
                    start = start.min(inner);
                    if let Some(filters) = site.filters {
                        self.filter(inner, filters, scope).ok_or(Unwritable::Filters([step, filler]))?;
                    }
                }
            }
        }
        self.buffer.end_part(start);
        Ok(start)
    }

    fn slot(&mut self, step: usize, slot: &Slot) -> Option<()> {
        let (plan, scope, start) = (self.plan, &self.steps[step].scope, self.buffer.text.len());
        if self.buffer.stretches.is_some() {
            let place = slot.mentions.iter().find_map(|mention| plan.mentioned(mention, scope).into_iter().next());
            self.buffer.mark(step, Some(place.as_ref().unwrap_or(&scope.location).node()));
        }
        plan.write_slot(slot.formula, scope, &mut self.buffer.text)?;
        if plan.grammar.writes_forms {
            let value = self.buffer.text.split_off(start);
            form::quote(&value, &mut self.buffer.text);
        } else {
            if plan.grammar.is_english {
                self.buffer.merge_articles(start);
            }
            self.buffer.end_slot(start);
        }
        Some(())
    }

    /// Applies a site's filters to the text from `start` on, without the white space around it.
    fn filter(&mut self, start: usize, filters: Filters, scope: &Scope) -> Option<()> {
        let site = self.buffer.text[start..].trim_start();
        let (start, mut site) = (self.buffer.text.len() - site.len(), site.trim_end());
        if filters.is_cap {
            // A site may hold all the rest of a long text, of which only the first word can change.
            let mut seen_letter = false;
            let ends_word = |letter: char| {
                seen_letter |= letter.is_alphanumeric();
                seen_letter && letter.is_whitespace()
            };
            site = &site[..site.find(ends_word).unwrap_or(site.len())];
        }
        if !site.is_empty() {
            let mut filtered = String::new();
            self.plan.write_filtered(filters.formula, site, scope, &mut filtered)?;
            self.buffer.replace(start..start + site.len(), &filtered);
        }
        Some(())
    }
}
