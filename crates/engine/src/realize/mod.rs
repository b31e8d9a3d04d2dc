//! Reads a derivation out: as a logical form and, where that has words in order, as text.

mod agreement;
mod conventions;
mod semantic;
mod trace;
mod trees;

use sentplan_tree::{Dialect, LogicalForm};

pub(crate) use self::agreement::Agreements;
pub(crate) use self::conventions::Conventions;
pub(crate) use self::trace::positions;
use crate::decode::{Application, Decoded};
use crate::grammar::Grammar;
use crate::prepare::{ItemId, Plan, ends_sentence, fold, is_wordlike, spell_out};
use crate::rule::{Copying, Rule, Step, Text, Token};
use crate::symbol::{Name, Symbol};

pub(crate) struct Realization<'a> {
    grammar: &'a Grammar,
    plan: &'a Plan,
    pub decoded: &'a Decoded,
    words: Vec<Spoken<'a>>,
    pub text: Option<String>,
    /// The values that are spelled as the examples spell them, and not as given.
    pub respelled: Vec<ItemId>,
}

/// A word of the text, or a whole copied value.
struct Spoken<'a> {
    text: String,
    glued: bool,
    copied: bool,
    ends_sentence: bool,
    attachment: Option<&'a Name>,
    /// The part of the plan that it says.
    item: ItemId,
    /// The token that wrote it, and the position of that token's application.
    origin: (&'a Token, usize),
}

impl<'a> Realization<'a> {
    pub fn new(grammar: &'a Grammar, plan: &'a Plan, decoded: &'a Decoded, verbatim: bool) -> Self {
        let mut realization = Self { grammar, plan, decoded, words: Vec::new(), text: None, respelled: Vec::new() };
        if grammar.dialect != Dialect::OpenCcg {
            realization.speak(verbatim);
            realization.polish();
            let mut text = String::new();
            for word in &realization.words {
                if !word.glued && !text.is_empty() {
                    text.push(' ');
                }
                text.push_str(&word.text);
            }
            realization.text = Some(text);
        }
        realization
    }

    pub fn logical_form(&self) -> LogicalForm {
        let sentences = match self.grammar.dialect {
            Dialect::OpenCcg => semantic::sentences(self),
            Dialect::Dependency => trees::dependencies(&self.words),
            _ => trees::phrases(self.plan, &self.words),
        };
        LogicalForm::new(self.grammar.dialect, sentences)
    }

    /// Equal for equal outputs.
    pub fn fingerprint(&self) -> Symbol {
        self.text.as_deref().map_or_else(|| Symbol::fingerprint(&self.logical_form()), Symbol::of)
    }

    fn rule(&self, application: &Application) -> &'a Rule {
        &self.grammar.rules[application.rule as usize].rule
    }

    /// The tokens of the whole derivation, each with the position of its application.
    fn tokens(&self) -> Vec<(&'a Token, usize)> {
        let applications = &self.decoded.applications;
        // For each application, those that fill its sites, by step.
        let mut fillers: Vec<Vec<(usize, usize)>> = vec![Vec::new(); applications.len()];
        let mut open: Vec<(usize, usize)> = Vec::new();
        for (index, application) in applications.iter().enumerate() {
            if let Some((parent, step)) = open.pop() {
                fillers[parent].push((step, index));
            }
            open.extend(self.rule(application).sites().rev().map(|(step, _)| (index, step)));
        }
        let mut tokens = Vec::new();
        let mut pending = vec![(0, self.rule(&applications[0]).form.iter())];
        while let Some((index, form)) = pending.last_mut() {
            match form.next() {
                Some(&Token::Site(site)) => {
                    let filler = fillers[*index].iter().find(|&&(step, _)| step == usize::from(site));
                    pending.extend(filler.map(|&(_, filler)| (filler, self.rule(&applications[filler]).form.iter())));
                }
                Some(token) => tokens.push((token, *index)),
                None => drop(pending.pop()),
            }
        }
        tokens
    }

    fn resolve(&self, text: &Text, application: &Application) -> Option<String> {
        let item = |step: &u16| &self.plan[application.binding[usize::from(*step)]];
        Some(match text {
            Text::Literal(word) => word.to_string(),
            Text::Label(step) => spell_out(&item(step).key),
            Text::Slot(step, copying) => {
                let value = item(step).value.as_ref()?;
                let text =
                    copying.source(value).or((self.grammar.dialect != Dialect::OpenCcg).then(|| value.display()))?;
                let text = if copying.magnitude { text.trim_start_matches(['-', '−', '+']) } else { text };
                format!("{text}{}", copying.suffix.as_deref().unwrap_or(""))
            }
        })
    }

    fn speak(&mut self, verbatim: bool) {
        for (token, index) in self.tokens() {
            let application = &self.decoded.applications[index];
            let Token::Word { text, glued, attachment } = token else {
                self.words.last_mut().into_iter().for_each(|word| word.ends_sentence = true);
                continue;
            };
            let (mut item, mut spelled) = (application.binding[0], self.resolve(text, application).unwrap_or_default());
            if let Text::Slot(step, copying) = text {
                item = application.binding[usize::from(*step)];
                let taught = self.grammar.layer.spelling(application.rule, self.plan, item);
                let learned = taught.or_else(|| self.grammar.vocabulary.spelling(&self.plan[item]));
                if let Some(learned) =
                    learned.filter(|it| !verbatim && *copying == Copying::default() && *it != spelled)
                {
                    self.respelled.extend((learned.to_lowercase() != spelled.to_lowercase()).then_some(item));
                    spelled = learned;
                }
            } else if matches!(self.rule(application).plan[0], Step::Say(_)) {
                item = self.plan[item].parent;
            }
            let (copied, attachment) = (matches!(text, Text::Slot(..)), attachment.as_ref());
            self.words.push(Spoken {
                text: spelled,
                glued: *glued,
                copied,
                ends_sentence: false,
                attachment,
                item,
                origin: (token, index),
            });
        }
    }

    /// Fits the rules' words to the values that were copied among them, and finishes each sentence.
    fn polish(&mut self) {
        let conventions = &self.grammar.conventions;
        let mut words: Vec<Spoken> = Vec::with_capacity(self.words.len() + 1);
        for mut word in std::mem::take(&mut self.words) {
            let Some(before) = words.last_mut() else {
                words.push(word);
                continue;
            };
            let last = before.text.rsplit(' ').next().unwrap_or("");
            let repeats = before.copied != word.copied && fold(last) == fold(word.text.split(' ').next().unwrap_or(""));
            let ends_twice = word.ends_sentence && *word.text == *conventions.full_stop && ends_sentence(&before.text);
            if ends_twice || (repeats && before.copied && !before.ends_sentence) {
                before.ends_sentence |= word.ends_sentence;
                continue;
            }
            if repeats && !before.ends_sentence {
                word.glued = before.glued;
                words.pop();
            } else if before.copied != word.copied {
                conventions.agreements.apply(&mut before.text, &mut word.text, word.copied);
            }
            words.push(word);
        }
        if let Some(&Spoken { item, origin, .. }) =
            words.last().filter(|word| conventions.closed && !ends_sentence(&word.text))
        {
            let text = conventions.full_stop.to_string();
            words.push(Spoken {
                text,
                glued: true,
                copied: false,
                ends_sentence: true,
                attachment: None,
                item,
                origin,
            });
        }
        let mut starts_sentence = conventions.capitalised;
        for word in words.iter_mut().filter(|word| !word.text.is_empty()) {
            // A name such as `iPhone` keeps its own capitals.
            let first_word = word.text.split(' ').next().unwrap_or("");
            if let Some(first) =
                word.text.chars().next().filter(|_| starts_sentence && !first_word.contains(char::is_uppercase))
            {
                word.text.replace_range(..first.len_utf8(), &first.to_uppercase().to_string());
            }
            starts_sentence =
                conventions.capitalised && (word.ends_sentence || (starts_sentence && !is_wordlike(&word.text)));
        }
        for stop in words.iter_mut().filter(|word| word.ends_sentence && word.attachment.is_none()) {
            stop.attachment = conventions.stop_attachment.as_ref();
        }
        words.retain(|word| !word.text.is_empty());
        self.words = words;
    }
}
