//! Cuts an anchored example into minimal wordings, and writes their logical forms and their tests.

use std::ops::Range;
use std::sync::Arc;

use sentplan_rules::{START, column_name, form};
use sentplan_tree::{Kind, field};

use super::discourse::{Discourse, MENTIONED};
use super::mentions::{Manner, Mention, Pair};
use super::pattern::{Binding, Pattern, PatternWriter};
use super::rows::Row;
use super::sites::{Anchored, Region, UNSAID};
use super::survey::Agreement;
use crate::align::{Head, Slot, Term, Token};

/// The test of a list that one plural describes.
pub(super) const SEVERAL: &str = "is several";

/// A minimal wording where it is used.
#[derive(Clone, Debug, Default)]
pub(super) struct Piece {
    pub rule: String,
    pub head: Head,
    pub tokens: Vec<Token>,
    /// One for each site among the tokens.
    pub children: Vec<Piece>,
    /// The labels of the relations in its pattern, and its own predicates.
    pub relations: Vec<String>,
    pub predicates: Vec<String>,
    /// If it is about one fact: that fact's label, and how it first refers to a value.
    pub fact: Option<String>,
    pub subject: Option<Subject>,
    pub wrapper: Option<Wrapper>,
    /// If it says one fact or row in whole sentences: a pattern for any such, and each sentence as a wording of its own.
    pub row: Option<Row>,
}

/// The tokens by which a fact refers to its first value: a site, or a pronoun that the wording has itself.
#[derive(Clone, Debug)]
pub(super) struct Subject {
    pub tokens: Range<usize>,
    pub variable: String,
    /// The rule that would fill a site there.
    pub rule: String,
}

/// The tokens of a relative clause that says all but the value that the wording starts with.
#[derive(Clone, Debug)]
pub(super) struct Wrapper {
    pub tokens: Range<usize>,
    /// A pattern for any one fact about that value.
    pub pattern: String,
}

fn literal(text: &str) -> String {
    sentplan_rules::Value::text(text).literal()
}

pub(super) fn cut(example: &Anchored) -> Piece {
    let Pair { plan, form, .. } = example.pair;
    let rest = Some(plan.children(0).collect());
    let whole = Region { rule: START.to_owned(), rest, nodes: 1..form.all().end, is_run: true, ..Region::default() };
    piece(example, &whole, &mut Discourse::new(example.pair))
}

fn piece(example: &Anchored, region: &Region, discourse: &mut Discourse) -> Piece {
    let Pair { plan, form, .. } = example.pair;
    // A canned sentence has no predicate of its own, and so no word that could lean on what came before.
    let is_slot = |node: usize| example.anchors[node].as_ref().is_some_and(|it| it.manner.is_slot());
    let is_canned =
        region.nodes.len() == 1 && form.parent(region.nodes.start) == Some(0) && is_slot(region.nodes.start);
    let test = |item: usize| {
        let node = example.anchors_of(&[item]).first().map(|anchor| form[anchor.node].kind);
        discourse.test(item, node).filter(|&test| test != MENTIONED || is_canned || item == region.item)
    };
    let is_known = |item| test(item).is_some();
    let pattern = PatternWriter { example, region, is_known: &is_known, pattern: Pattern::default() }.write();

    let mut head = Head { plan: Some(pattern.text.clone()), is_form: true, ..Head::default() };
    let mut implicit = Vec::new();
    for Binding { item, variable, .. } in pattern.implicit() {
        head.when.extend(test(*item).filter(|_| !is_canned).map(|test| format!("{variable} is {test}")));
        // A slot that gives a pronoun its type says the value too.
        if !example.anchors_of(&[*item]).iter().any(|anchor| example.copies_type(anchor)) {
            head.says.push(variable.clone());
            implicit.push(*item);
        }
    }
    let is_described =
        |item| example.anchors_of(&[item]).iter().any(|it| matches!(it.manner, Manner::Described { .. }));
    let lists = pattern.values.iter().filter(|it| plan[it.item].children.len() > 1 && is_described(it.item));
    head.when.extend(lists.map(|it| format!("{} {SEVERAL}", it.variable)));
    head.when.sort();
    if let Some(variable) = pattern.variable(region.item).filter(|_| !example.pair.is_member(region.item)) {
        head.when.extend(reference_tests(example, region.item, variable, discourse));
    }
    let at_start = head.when.iter().any(|test| !test.ends_with(SEVERAL));
    implicit.iter().filter(|_| at_start).for_each(|&item| discourse.say(item, false));

    let is_fact = plan[region.item].kind == Kind::Node && region.rest.is_none() && !plan.is_relation(region.item);
    let piece = Piece {
        rule: region.rule.clone(),
        head,
        relations: pattern.relations.clone(),
        fact: is_fact.then(|| plan[region.item].label.clone()),
        ..Piece::default()
    };
    let mut writer = Writer { example, region, pattern: &pattern, discourse, piece, space: "" };
    let (mut next, mut sentences) = (region.nodes.start, Vec::new());
    while next < region.nodes.end {
        let (start, nodes) = (writer.piece.tokens.len(), writer.node(next));
        next = nodes.end;
        sentences.push((nodes, start..writer.piece.tokens.len()));
        writer.space = " ";
    }
    for (variable, site) in pattern.sites.iter().filter(|(_, site)| site.nodes.is_empty()) {
        writer.space = if site.rule == UNSAID { "" } else { writer.space };
        writer.site(variable, site);
    }
    let piece = Piece { row: example.sentences_of_row(region, &pattern, sentences), ..writer.piece };
    implicit.iter().filter(|_| !at_start).for_each(|&item| discourse.say(item, false));
    piece
}

/// How a value stood when it was referred to in some way. Each such state gets its own wordings, with their own weights.
fn reference_tests(example: &Anchored, item: usize, variable: &str, discourse: &Discourse) -> Vec<String> {
    let Some(anchor) = example.anchors_of(&[item]).first().copied() else { return Vec::new() };
    let mut tests = Vec::new();
    if anchor.manner.is_slot() {
        tests.push(format!("{variable} is {}topic", if discourse.is_topic(item) { "" } else { "not " }));
    }
    if !matches!(anchor.manner, Manner::Named { .. }) {
        for &name in &example.survey.fields {
            let path = format!("{variable}.{}", column_name(name));
            tests.push(match example.pair.field(item, name) {
                Some(text) if [field::GENDER, field::NUMBER].contains(&name) => {
                    format!("{path} == {}", literal(text))
                }
                Some(_) => format!("{path} is given"),
                None => format!("{path} is not given"),
            });
        }
    }
    tests
}

struct Writer<'a, 'b, 'c> {
    example: &'c Anchored<'a, 'b>,
    region: &'c Region,
    pattern: &'c Pattern,
    discourse: &'c mut Discourse,
    piece: Piece,
    /// What stands before the next token.
    space: &'static str,
}

impl Writer<'_, '_, '_> {
    fn push(&mut self, term: Term) {
        self.piece.tokens.push(Token::new(std::mem::take(&mut self.space), term));
    }

    fn word(&mut self, word: &str) {
        self.push(Term::Word(word.into()));
    }

    fn slot(&mut self, expression: String) {
        self.push(Term::Slot(Arc::new(Slot {
            expression,
            columns: Vec::new(),
            sources: Vec::new(),
            drops_sign: false,
        })));
    }

    fn site(&mut self, variable: &str, site: &Region) {
        self.piece.tokens.push(Token::site(std::mem::take(&mut self.space), &site.rule, Some(variable)));
        self.piece.children.push(piece(self.example, site, self.discourse));
    }

    /// Writes a subtree, or the run of sentences that starts with it, and returns what it has covered.
    fn node(&mut self, node: usize) -> Range<usize> {
        let (Pair { form, .. }, pattern, start) = (self.example.pair, self.pattern, self.piece.tokens.len());
        let anchor = self.example.anchors[node].as_ref().filter(|it| it.manner != Manner::Cue);
        let value = anchor.and_then(|anchor| Some((anchor, pattern.variable(anchor.item)?)));
        let site = pattern.sites.iter().find(|(_, site)| site.nodes.start == node && !site.nodes.is_empty());
        match site {
            Some((variable, site)) => {
                self.site(variable, site);
                for adjunct in &site.adjuncts[self.region.adjuncts.len()..] {
                    let host = form.parent(adjunct.start).unwrap_or_default();
                    self.word(&format!("&{}", self.mark(host, adjunct.clone())));
                    self.children(form.children(host).filter(|child| adjunct.contains(child)));
                }
            }
            None => self.own_node(node, value),
        }
        let is_first =
            self.piece.tokens[..start].iter().all(|token| token.word().is_some()) && self.piece.subject.is_none();
        if let Some((anchor, variable)) =
            value.filter(|(anchor, _)| is_first && (site.is_some() || !anchor.manner.is_slot()))
        {
            let (tokens, rule) = (start..self.piece.tokens.len(), self.example.value_rule(anchor.item, node));
            self.piece.subject = Some(Subject { tokens, variable: variable.to_owned(), rule });
        }
        if let Some(pattern) = self.example.wrapper_pattern(self.region, pattern, node) {
            self.piece.wrapper = Some(Wrapper { tokens: start..self.piece.tokens.len(), pattern });
        }
        site.map_or(form.subtree(node), |(_, site)| site.nodes.clone())
    }

    fn own_node(&mut self, node: usize, value: Option<(&Mention, &str)>) {
        let Anchored { pair, survey, .. } = self.example;
        let tree = pair.form[node];
        let class = value.map(|(anchor, variable)| {
            let own = if pair.is_list(anchor.item) {
                format!("{variable}|shared_class")
            } else {
                format!("{variable}.class")
            };
            let broader = survey.broader_classes(tree).filter(|_| matches!(anchor.manner, Manner::Described { .. }));
            let entries =
                broader.into_iter().flatten().map(|(own, class)| format!("{}: {}", literal(own), literal(class)));
            match Vec::from_iter(entries).join(", ") {
                entries if entries.is_empty() => own,
                entries => format!("({{{entries}}}.get({own}, {own}))"),
            }
        });
        match (tree.kind, value.map(|(anchor, variable)| (&anchor.manner, variable)), &class) {
            (Kind::Reference, ..) => {
                self.word(&format!("@{}", pair.form.target(node).map_or(String::new(), |it| self.name_of(it))))
            }
            (Kind::Group, ..) => self.word(&format!("<{}>", form::name(&tree.label))),
            (_, Some((Manner::Named { field, suffix }, variable)), _) => {
                self.slot(
                    field.map_or_else(|| variable.to_owned(), |field| format!("{variable}.{}", column_name(field))),
                );
                self.suffix(suffix);
            }
            (_, Some((Manner::Described { suffix, .. }, _)), Some(class)) => {
                let respell = |(from, to): (&&str, &&str)| format!("|replace({}, {})", literal(from), literal(to));
                self.slot(survey.respellings.iter().map(respell).fold(class.clone(), |slot, filter| slot + &filter));
                self.suffix(suffix);
            }
            _ => {
                self.word(&form::name(&tree.label));
                self.piece.predicates.push(tree.label.clone());
            }
        }
        let mut has_slot = value.is_some_and(|(anchor, _)| anchor.manner.is_slot());
        match (tree.field(field::TYPE), class) {
            (_, Some(expression)) if value.is_some_and(|(anchor, _)| self.example.copies_type(anchor)) => {
                self.word(":");
                self.slot(expression);
                has_slot = true;
            }
            (Some(name), _) => self.word(&format!(":{}", form::name(name))),
            _ => {}
        }
        value.into_iter().filter(|_| has_slot).for_each(|(anchor, _)| self.discourse.say(anchor.item, true));
        self.suffix(&self.mark(node, self.region.nodes.clone()));
        let single = value.filter(|(anchor, _)| {
            !pair.is_list(anchor.item)
                && !matches!(anchor.manner, Manner::Named { .. })
                && self.example.copies_type(anchor)
        });
        self.features(node, single.map(|(_, variable)| variable));
        self.children(pair.form.children(node).filter(|&child| self.region.has(child)));
    }

    fn suffix(&mut self, suffix: &str) {
        if !suffix.is_empty() {
            self.word(suffix);
        }
    }

    fn children(&mut self, children: impl Iterator<Item = usize>) {
        let (form, mut sign) = (&self.example.pair.form, "(");
        for child in children {
            self.word(std::mem::replace(&mut sign, ","));
            self.space = if self.piece.tokens.last().and_then(Token::word) == Some(",") { " " } else { "" };
            form[child].key.iter().for_each(|key| self.word(&format!("{}=", form::name(key))));
            self.node(child);
        }
        if sign == "," {
            self.word(")");
        }
    }

    /// A node that could be a sentence is given the features of a root, which only count where it is one. `variable` is the
    /// value with whose class the node agrees.
    fn features(&mut self, node: usize, variable: Option<&str>) {
        let (Anchored { pair, survey, .. }, tree) = (self.example, self.example.pair.form[node]);
        let is_root = pair.form.parent(node) == Some(0);
        let own = tree.fields.iter().map(|(name, value)| (&**name, &**value));
        let own = own.filter(|feature| feature.0 != field::ID && feature.0 != field::TYPE);
        let mut features: Vec<_> = own.map(|it| (is_root && survey.root_features.contains(&it), it)).collect();
        if !is_root
            && node == self.region.nodes.start
            && self.example.is_clause(node)
            && survey.takes_root_features(tree)
        {
            features.extend(survey.root_features.iter().filter(|it| tree.field(it.0).is_none()).map(|&it| (true, it)));
        }
        features.sort_by_key(|(is_of_root, _)| *is_of_root);
        let mut written = String::new();
        for (index, &(is_of_root, (name, value))) in features.iter().enumerate() {
            written.extend([
                if index == 0 { "[" } else { ", " },
                if is_of_root { "^" } else { "" },
                &form::name(name),
                "=",
            ]);
            match variable.zip(survey.agreements.get(name)) {
                Some((variable, Agreement { usual, exceptions })) => {
                    let case = |(class, value): (&&str, &&str)| {
                        format!("{} if {variable}.class == {} else ", literal(value), literal(class))
                    };
                    self.word(&std::mem::take(&mut written));
                    self.slot(exceptions.iter().map(case).chain([literal(usual)]).collect());
                }
                None => written.push_str(&form::name(value)),
            }
        }
        written.extend((!features.is_empty()).then_some(']'));
        self.suffix(&written);
    }

    /// The mark of a node, if references among these nodes point at it.
    fn mark(&self, node: usize, nodes: Range<usize>) -> String {
        let form = &self.example.pair.form;
        let is_elsewhere =
            |other: &usize| !form.subtree(node).contains(other) || (nodes.contains(other) && self.region.has(*other));
        let is_target =
            form.subtree(form.branch(node)).filter(is_elsewhere).any(|other| form.target(other) == Some(node));
        if is_target { format!("#{}", self.name_of(node)) } else { String::new() }
    }

    /// A node needs no name if every reference to it is below it, with no other marked node between.
    fn name_of(&self, target: usize) -> String {
        let form = &self.example.pair.form;
        let references: Vec<_> =
            form.subtree(form.branch(target)).filter_map(|node| Some((node, form.target(node)?))).collect();
        let is_marked = |node: &usize| references.iter().any(|reference| reference.1 == *node);
        let is_near = |&(node, target): &(usize, usize)| form.ancestors(node).find(is_marked) == Some(target);
        let named =
            references.iter().filter(|reference| !is_near(reference)).position(|reference| reference.1 == target);
        named.map_or(String::new(), |position| format!("x{}", position + 1))
    }
}
