//! Rules, with what the search needs to know of them beforehand.

use indexmap::IndexMap;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::{Grammar, Mention, PatternId, Piece, Symbol, Template, TemplateId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct RuleIndex(pub usize);

#[derive(Default)]
pub(crate) struct Rule {
    pub name: Box<str>,
    pub families: Vec<Family>,
    /// The families that need nothing of a plan, and the others by the rarest symbol that they need.
    unindexed: Vec<usize>,
    index: FxHashMap<Symbol, Vec<usize>>,
    /// Rules have one number if each can reach the other.
    pub component: usize,
    pub is_recursive: bool,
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
    /// The labels, keys and values that a plan must have.
    needs: Vec<Symbol>,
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
    /// The families that might apply in a plan with these symbols. Those with one pattern are together.
    pub fn candidates(&self, present: &FxHashSet<Symbol>) -> Vec<usize> {
        let mut found = self.unindexed.clone();
        if self.index.len() < present.len() {
            found.extend(self.index.values().flatten());
        } else {
            found.extend(present.iter().filter_map(|symbol| self.index.get(symbol)).flatten());
        }
        found.retain(|&family| self.families[family].needs.iter().all(|symbol| present.contains(symbol)));
        found.sort_unstable();
        found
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
            self.rules[rule].index_families();
            let reads_field = |&id: &TemplateId| {
                let formulas = self[id].slots().map(|slot| slot.formula).chain(self[id].when);
                formulas.flat_map(|formula| &self.formulas[formula].paths).any(|path| path.len() > 1)
            };
            self.rules[rule].field_readers = templates.iter().copied().filter(reads_field).collect();
        }
        for (number, component) in self.components(false).into_iter().enumerate() {
            for &rule in &component {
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
            Family { pattern, templates, needs }
        };
        let mut families: Vec<Family> = groups.into_iter().map(family).collect();
        families.sort_by_key(|family| family.pattern);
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
        }
    }

    /// Starts from all rules, and strikes out those that end, or are used, in the middle of a sentence.
    fn find_sentence_rules(&mut self) {
        let mut is_sentences = vec![true; self.rules.len()];
        let strike = |template: &Template, is_sentences: &mut [bool]| {
            let (mut is_open, mut changed) = (false, false);
            for piece in &template.pieces {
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

impl Rule {
    fn index_families(&mut self) {
        let mut counts = FxHashMap::<Symbol, usize>::default();
        for &symbol in self.families.iter().flat_map(|family| &family.needs) {
            *counts.entry(symbol).or_default() += 1;
        }
        for (position, family) in self.families.iter().enumerate() {
            match family.needs.iter().min_by_key(|symbol| counts[symbol]) {
                Some(&rarest) => self.index.entry(rarest).or_default().push(position),
                None => self.unindexed.push(position),
            }
        }
    }
}
