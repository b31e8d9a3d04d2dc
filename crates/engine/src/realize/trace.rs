//! Traces each word and predicate of an output back to its rule and its part of the plan.

use sentplan_tree::{Dialect, Kind, LogicalForm, Tree};

use super::Realization;
use crate::decode::Application;
use crate::prepare::ItemId;
use crate::rule::{Step, Text, Token};
use crate::symbol::Symbol;

/// A word, a copied value or a predicate, with its cause.
pub(crate) struct Stretch {
    pub text: String,
    pub glued: bool,
    pub copied: bool,
    /// A position in the derivation.
    pub application: usize,
    /// The minimal rule that it comes from, with the item of that rule's first step.
    pub part: (Symbol, ItemId),
    pub item: ItemId,
}

impl Realization<'_> {
    /// The words in order or, in a semantic tree, the nodes in preorder.
    pub fn trace(&self) -> Vec<Stretch> {
        let applications = &self.decoded.applications;
        let origins: Vec<Vec<usize>> = applications.iter().map(|application| self.origins(application)).collect();
        let stretch = |text: String, glued, token: &Token, application: usize| {
            let Application { rule, binding, .. } = &applications[application];
            let entry = &self.grammar.rules[*rule as usize];
            let position = entry.rule.form.iter().position(|own| std::ptr::eq(own, token));
            let first = position.map_or(0, |position| origins[application][position]);
            let slot = if let Some(Text::Slot(step, _)) = token.text() { Some(usize::from(*step)) } else { None };
            // The words of a minimal rule that says several values belong to the node above them.
            let says = |step: usize| matches!(entry.rule.plan.get(step), Some(Step::Say(_)));
            let is_shared = says(first) && says(first + 1) && !entry.frames[first + 1].is_first;
            let owner = if is_shared { self.plan[binding[first]].parent } else { binding[first] };
            let (part, item) =
                ((entry.frames[first].wording, binding[first]), slot.map_or(owner, |step| binding[step]));
            Stretch { text, glued, copied: slot.is_some(), application, part, item }
        };
        if self.grammar.dialect != Dialect::OpenCcg {
            let words = self.words.iter();
            return words.map(|word| stretch(word.text.clone(), word.glued, word.origin.0, word.origin.1)).collect();
        }
        let nodes = self.tokens().into_iter().filter_map(|(token, index)| {
            let Token::Open { label, .. } = token else { return None };
            Some(stretch(self.resolve(label, &applications[index]).unwrap_or_default(), false, token, index))
        });
        nodes.collect()
    }

    /// For each token of a rule, the first step of the minimal rule that it comes from.
    fn origins(&self, application: &Application) -> Vec<usize> {
        let entry = &self.grammar.rules[application.rule as usize];
        let firsts: Vec<usize> = (0..entry.frames.len()).filter(|&step| entry.frames[step].is_first).collect();
        if firsts.len() < 2 {
            return vec![0; entry.rule.form.len()];
        }
        let texts_of = |&step: &usize| {
            let form = self.grammar.minimal_rule(entry.frames[step].wording).map_or(&[][..], |rule| &rule.form);
            (step, form.iter().filter_map(Token::text).peekable())
        };
        let mut parts: Vec<_> = firsts.iter().map(texts_of).collect();
        let mut last = 0;
        let origin = |token: &Token| {
            let is_same = |own: &&Text| match (own, token.text()) {
                (Text::Slot(..), Some(Text::Slot(..))) => true,
                (own, text) => Some(*own) == text,
            };
            last = parts.iter_mut().find_map(|(step, texts)| texts.next_if(is_same).map(|_| *step)).unwrap_or(last);
            last
        };
        entry.rule.form.iter().map(origin).collect()
    }
}

/// For each stretch of a trace, its position in [`Tree::descendants`] of the logical form.
pub(crate) fn positions(form: &LogicalForm) -> Vec<usize> {
    fn read_out(tree: &Tree, visited: &mut usize, words: &mut Vec<usize>) {
        let own = *visited;
        *visited += 1;
        words.extend((tree.kind == Kind::Node && tree.children.iter().all(|it| it.kind != Kind::Head)).then_some(own));
        for child in &tree.children {
            words.extend((child.kind == Kind::Head).then_some(own));
            read_out(child, visited, words);
        }
    }
    let of_kind = |wanted: fn(Kind) -> bool| {
        form.tree.descendants().enumerate().skip(1).filter(|(_, node)| wanted(node.kind)).map(|(at, _)| at).collect()
    };
    match form.dialect {
        Dialect::Dependency => {
            let mut words = Vec::new();
            read_out(&form.tree, &mut 0, &mut words);
            words
        }
        Dialect::OpenCcg => of_kind(|kind| kind != Kind::Reference),
        _ => of_kind(|kind| kind == Kind::Value),
    }
}
