//! Rules, with what the search needs to know of them beforehand.

use indexmap::{IndexMap, IndexSet};
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::{Grammar, Mention, PatternId, Piece, Signature, Symbol, Template, TemplateId, Tests};
use crate::pattern::Pattern;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct RuleIndex(pub usize);

#[derive(Default)]
pub(crate) struct Rule {
    pub name: Box<str>,
    /// In the order of their labels, and those with one pattern are together.
    pub families: Vec<Family>,
    /// How many of them have no label.
    unlabelled: usize,
    /// Rules have one number if each can reach the other.
    pub component: usize,
    pub is_recursive: bool,
    /// Whether it, or a rule that it uses at the same place, comes back to itself there, as a chain of phrases does.
    pub has_chain: bool,
    /// The discourse tests that it, or any rule that it uses, has.
    pub tests: Tests,
    /// The names that it, or a rule that it uses at the same place, may say. Sorted.
    pub said_names: Vec<Symbol>,
    /// Those names, and the ones that are only tested. Sorted.
    pub used_names: Vec<Symbol>,
    /// Whether it, or a rule that it uses at the same place, has a pattern.
    pub has_patterns: bool,
    /// Whether it always writes whole sentences, so that a text is well formed without it.
    pub is_sentences: bool,
    /// The wordings that may read a field of a value.
    pub field_readers: Vec<TemplateId>,
}

/// Wordings of a rule that differ only in their words and conditions. The search treats them as one.
pub(crate) struct Family {
    pub pattern: Option<PatternId>,
    /// Heaviest first.
    pub templates: Vec<TemplateId>,
    /// The label of its pattern's outermost node.
    label: Option<Symbol>,
    /// The labels, keys and values that a place must have.
    needs: Signature,
}

/// What the members of a family have in common, piece by piece.
#[derive(PartialEq, Eq, Hash)]
enum Outline<'a> {
    Letters,
    Slot(&'a [Mention]),
    Site(RuleIndex, &'a Option<Mention>),
    Says(&'a [Mention]),
}

impl Rule {
    /// The families that might apply at a place with this label and these symbols.
    pub fn candidates(&self, label: Option<Symbol>, present: Signature) -> impl Iterator<Item = &Family> {
        let (unlabelled, labelled) = self.families.split_at(self.unlabelled);
        let labelled = labelled[labelled.partition_point(|family| family.label < label)..].iter();
        let families = unlabelled.iter().chain(labelled.take_while(move |family| family.label == label));
        families.filter(move |family| present.may_have(family.needs))
    }
}

impl Grammar {
    /// Fills in each rule from the templates.
    pub(super) fn analyse(&mut self) {
        let mut by_rule = vec![Vec::new(); self.rules.len()];
        for (id, template) in self.templates.iter().enumerate() {
            by_rule[template.rule.0].push(TemplateId(id as u32));
        }
        let variables: FxHashSet<Symbol> = self.patterns.values().flat_map(|pattern| pattern.variables()).collect();
        for (rule, templates) in by_rule.iter().enumerate() {
            self.rules[rule].families = self.families(templates, &variables);
            self.rules[rule].unlabelled = self.rules[rule].families.partition_point(|family| family.label.is_none());
            let reads_field = |&id: &TemplateId| {
                let formulas = self[id].slots().map(|slot| slot.formula).chain(self[id].when);
                formulas.flat_map(|formula| &self.formulas[formula].paths).any(|path| path.len() > 1)
            };
            self.rules[rule].field_readers = templates.iter().copied().filter(reads_field).collect();
        }
        for (number, component) in self.components(false).into_iter().enumerate() {
            let tests = self.tests_within(&component, &by_rule);
            for &rule in &component {
                self.rules[rule].tests = tests;
                let uses_itself = |id: &TemplateId| self[*id].sites().any(|site| site.rule.0 == rule);
                self.rules[rule].is_recursive = component.len() > 1 || by_rule[rule].iter().any(uses_itself);
                self.rules[rule].component = number;
            }
        }
        for component in self.components(true) {
            self.gather_names(&component, &by_rule);
        }
        self.find_sentence_rules();
    }

    fn families(&self, templates: &[TemplateId], variables: &FxHashSet<Symbol>) -> Vec<Family> {
        let mut groups: IndexMap<_, Vec<TemplateId>, FxBuildHasher> = IndexMap::default();
        for &id in templates {
            let template = &self[id];
            let outline = template.pieces.iter().filter_map(|piece| match piece {
                Piece::Words(words) => (words.has_letters && self.tests.last).then_some(Outline::Letters),
                Piece::Slot(slot) => Some(Outline::Slot(&slot.mentions)),
                Piece::Site(site) => Some(Outline::Site(site.rule, &site.argument)),
                Piece::Leftover => None,
            });
            let outline: Vec<_> = outline.chain([Outline::Says(&template.says)]).collect();
            groups.entry((template.pattern, template.refers, outline)).or_default().push(id);
        }
        let family = |((pattern, ..), mut templates): ((Option<PatternId>, _, _), Vec<TemplateId>)| {
            templates.sort_by(|&one, &other| self[one].cost.total_cmp(&self[other].cost));
            let columns = |id: TemplateId| {
                let formulas = self[id].slots().map(|slot| slot.formula).chain(self[id].when);
                let needed = formulas.filter_map(|formula| self.formulas[formula].needed_name(&self.locale));
                needed.filter(|name| !variables.contains(name)).collect::<Vec<_>>()
            };
            let mut needs = columns(templates[0]);
            for &other in &templates[1..] {
                let also = if needs.is_empty() { break } else { columns(other) };
                needs.retain(|name| also.contains(name));
            }
            needs.extend(pattern.into_iter().flat_map(|pattern| self[pattern].needs()));
            let label = pattern.and_then(|it| if let Pattern::Node(label, _) = self[it] { label } else { None });
            Family { pattern, templates, label, needs: self.symbols.signature(needs) }
        };
        let mut families: Vec<Family> = groups.into_iter().map(family).collect();
        // A pattern counts by its first use in the rule. Its id depends on the files that were compiled before.
        let mut patterns = IndexSet::with_hasher(FxBuildHasher);
        families.sort_by_cached_key(|it| (it.label, it.pattern.map(|pattern| patterns.insert_full(pattern).0)));
        families
    }

    /// The groups of rules that can reach one another, each after all that it uses.
    fn components(&self, at_one_place: bool) -> Vec<Vec<usize>> {
        let mut graph = DiGraph::<(), ()>::new();
        self.rules.iter().for_each(|_| _ = graph.add_node(()));
        for template in &self.templates {
            for site in template.sites().filter(|site| !at_one_place || site.argument.is_none()) {
                graph.add_edge(NodeIndex::new(template.rule.0), NodeIndex::new(site.rule.0), ());
            }
        }
        kosaraju_scc(&graph).into_iter().map(|rules| rules.into_iter().map(NodeIndex::index).collect()).collect()
    }

    fn tests_within(&self, component: &[usize], by_rule: &[Vec<TemplateId>]) -> Tests {
        let templates = || component.iter().flat_map(|&rule| &by_rule[rule]).map(|&id| &self[id]);
        let mut tests = Tests::of(templates().filter_map(|template| Some(&self.formulas[template.when?])));
        for inner in templates().flat_map(Template::sites).map(|site| self[site.rule].tests) {
            tests.topic |= inner.topic;
            tests.last |= inner.last;
            tests.mentioned |= inner.mentioned;
        }
        tests
    }

    fn gather_names(&mut self, component: &[usize], by_rule: &[Vec<TemplateId>]) {
        let (mut said, mut used, mut has_patterns) = (Vec::new(), Vec::new(), false);
        let mut inner = FxHashSet::default();
        for template in component.iter().flat_map(|&rule| &by_rule[rule]).map(|&id| &self[id]) {
            said.extend(template.said_names());
            let filters = template.sites().filter_map(|site| Some(site.filters?.formula));
            used.extend(filters.chain(template.when).flat_map(|id| &self.formulas[id].paths).map(|path| path[0]));
            has_patterns |= template.pattern.is_some();
            inner.extend(template.sites().filter(|site| site.argument.is_none()).map(|site| site.rule));
        }
        let has_chain = inner.iter().any(|&rule| self[rule].has_chain || component.contains(&rule.0));
        for rule in inner.into_iter().map(|rule| &self[rule]) {
            said.extend(&rule.said_names);
            used.extend(&rule.used_names);
            has_patterns |= rule.has_patterns;
        }
        used.extend(&said);
        for names in [&mut said, &mut used] {
            names.sort_unstable();
            names.dedup();
        }
        for &rule in component {
            let rule = &mut self.rules[rule];
            (rule.said_names, rule.used_names, rule.has_patterns) = (said.clone(), used.clone(), has_patterns);
            rule.has_chain = has_chain;
        }
    }

    /// Starts from all rules, and strikes out those that end, or are used, in the middle of a sentence.
    fn find_sentence_rules(&mut self) {
        let mut is_sentences = vec![true; self.rules.len()];
        let strike = |template: &Template, is_sentences: &mut [bool]| {
            let (mut is_open, mut changed) = (false, false);
            for piece in &*template.pieces {
                match piece {
                    Piece::Words(words) => is_open = !words.ends_sentence && (is_open || words.counts),
                    Piece::Slot(_) => is_open = true,
                    Piece::Site(site) => {
                        is_open |= !is_sentences[site.rule.0];
                        changed |= is_open && std::mem::take(&mut is_sentences[site.rule.0]);
                    }
                    Piece::Leftover => {}
                }
            }
            changed | (is_open && std::mem::take(&mut is_sentences[template.rule.0]))
        };
        while self.templates.iter().filter(|template| strike(template, &mut is_sentences)).count() > 0 {}
        for (rule, is_sentences) in self.rules.values_mut().zip(is_sentences) {
            rule.is_sentences = is_sentences;
        }
    }
}
