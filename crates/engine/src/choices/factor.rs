//! Cutting wordings into frames and named choices.
//!
//! Two sentences that differ in one stretch become a frame and a choice, which changes nothing that can be said. A choice
//! then serves wherever one of its wordings stands between the same neighbours, and choices with wordings in common
//! become one. Those two steps are what generalises. Short stretches go first, so that longer ones come to be alike.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::BuildHasher;
use std::ops::Range;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use sentplan_rules::Interrupt;

use super::derivations::{Alternative, Derivations, RuleIndex, Symbol};
use super::survey::{Choice, Surroundings, Survey};
use crate::align::Term;
use crate::align::script::{is_unspaced, nesting};
use crate::conditions::Lexicon;
use crate::corpus::Corpus;

/// The longest stretch that each round may cut out.
const LENGTHS: [usize; 7] = [1, 2, 3, 5, 8, 12, 24];
const MOST_STEPS: usize = 10;

struct Factoring<'a> {
    corpus: &'a Corpus,
    /// By table, whether words agree there. Such words belong to their surroundings.
    agrees: Vec<bool>,
    all: &'a mut Derivations,
    /// Where each choice has stood.
    places: BTreeMap<RuleIndex, BTreeSet<Surroundings>>,
}

pub(super) fn factor(corpus: &Corpus, lexicons: &[&Lexicon], all: &mut Derivations, interrupt: &Interrupt) {
    let agrees = lexicons.iter().map(|lexicon| lexicon.has_agreement()).collect();
    let mut factoring = Factoring { corpus, agrees, all, places: BTreeMap::new() };
    let mut survey = factoring.survey();
    // Merging and applying do not depend on the length, so they are not tried again until something has changed.
    let mut is_settled = false;
    for longest in LENGTHS {
        for _ in (0..MOST_STEPS).take_while(|_| !interrupt.is_raised()) {
            let has_paired = factoring.step(&mut survey, |it, survey| it.pair(survey, longest));
            if is_settled && !has_paired {
                break;
            }
            let has_merged = factoring.step(&mut survey, Factoring::merge);
            is_settled = !(factoring.step(&mut survey, Factoring::apply) | has_merged | has_paired);
            if is_settled {
                break;
            }
        }
    }
}

impl Factoring<'_> {
    /// Takes a step, which says whether it changed anything, and keeps the survey up to date.
    fn step(&mut self, survey: &mut Survey, step: impl FnOnce(&mut Self, &Survey) -> bool) -> bool {
        let has_changed = step(self, survey);
        if has_changed {
            *survey = self.survey();
        }
        has_changed
    }

    fn survey(&mut self) -> Survey {
        let survey = Survey::new(self.corpus, self.all);
        for wording in &survey.alternatives {
            for (at, &symbol) in wording.symbols.iter().enumerate() {
                if let Some(rule) = self.all.site(symbol).filter(|&rule| self.all.is_choice(rule)) {
                    self.places.entry(rule).or_default().insert(self.all.surroundings(wording, at, at + 1));
                }
            }
        }
        survey
    }

    /// Logical forms, and the wordings that only put rules in order, stay whole.
    fn may_cut(&self, wording: &Alternative) -> bool {
        let head = self.all.head(wording.location);
        let is_outer = |symbol: &Symbol| self.all.site(*symbol).is_some_and(|rule| !self.all.is_choice(rule));
        !head.is_form && (wording.symbols.is_empty() || !wording.symbols.iter().all(is_outer))
    }

    /// Whether a wording may be cut before the symbol at `at`. An ending stays with its value, and a score such
    /// as 4-1 stays whole.
    fn is_edge(&self, symbols: &[Symbol], at: usize) -> bool {
        let is_ending = |&symbol: &Symbol| {
            self.all.space(symbol).is_empty()
                && self
                    .all
                    .word(symbol)
                    .is_some_and(|it| it.starts_with(|it: char| it.is_alphabetic() && !is_unspaced(it)))
        };
        let is_slot = |symbol: Symbol| matches!(self.all.term(symbol), Term::Slot(_));
        let is_score = |mark: usize| {
            let is_tight = |symbol| self.all.space(symbol).is_empty();
            let is_mark = |symbol| self.all.word(symbol).is_some_and(|it| ["-", "–", ":", "/"].contains(&it));
            matches!(symbols.get(mark - 1..mark + 2), Some(&[a, b, c]) if is_slot(a) && is_mark(b) && is_tight(b) && is_slot(c) && is_tight(c))
        };
        let has_ending = || symbols.get(at).is_some_and(is_ending) && is_slot(symbols[at - 1]);
        at == 0 || !(has_ending() || is_score(at) || (at > 1 && is_score(at - 1)))
    }

    /// A stretch closes the brackets that it opens, and has no site of the aligner's.
    fn is_whole(&self, symbols: &[Symbol]) -> bool {
        let mut depth = 0;
        let is_sound = |&symbol: &Symbol| {
            depth += self.all.word(symbol).map_or(0, nesting);
            depth >= 0 && self.all.site(symbol).is_none_or(|rule| self.all.is_choice(rule))
        };
        symbols.iter().all(is_sound) && depth == 0
    }

    fn cut(&mut self, wording: &Alternative, stretch: &Range<usize>, choice: (RuleIndex, Symbol)) {
        wording.pieces.iter().for_each(|&piece| self.all.cut(piece, stretch.clone(), choice));
    }

    /// Makes a choice of each set of rival wordings that differ in one stretch, the most alike first.
    fn pair(&mut self, survey: &Survey, longest: usize) -> bool {
        let mut frames: IndexMap<u64, Vec<(usize, Range<usize>)>, FxBuildHasher> = IndexMap::default();
        for (index, wording) in survey.alternatives.iter().enumerate().filter(|(_, it)| self.may_cut(it)) {
            let symbols = &wording.symbols;
            let ends: Vec<u64> = (0..=symbols.len()).map(|end| FxBuildHasher.hash_one(&symbols[end..])).collect();
            for start in 0..=symbols.len() {
                let before = FxBuildHasher.hash_one((wording.location, &symbols[..start]));
                for (end, after) in ends.iter().enumerate().skip(start).take(longest + 1) {
                    let shared = symbols.len() - (end - start);
                    if 2 * shared >= end - start && self.is_edge(symbols, start) && self.is_edge(symbols, end) {
                        frames.entry(FxBuildHasher.hash_one((before, after))).or_default().push((index, start..end));
                    }
                }
            }
        }
        let filler = |(index, stretch): &(usize, Range<usize>)| &survey.alternatives[*index].symbols[stretch.clone()];
        let shared = |members: &[(usize, Range<usize>)]| {
            let (index, stretch) = &members[0];
            let symbols =
                survey.alternatives[*index].symbols.iter().enumerate().filter(|(at, _)| !stretch.contains(at));
            symbols
                .filter(|(_, it)| self.all.word(**it).is_none_or(|word| word.contains(char::is_alphanumeric)))
                .count()
        };
        let is_tight = |members: &[(usize, Range<usize>)]| {
            let differs = |end: &dyn Fn(&[Symbol]) -> Option<Symbol>| {
                members.iter().any(|it| end(filler(it)) != end(filler(&members[0])))
            };
            let is_bracket = members
                .iter()
                .all(|it| filler(it).last().and_then(|&it| self.all.word(it)).is_some_and(|it| nesting(it) < 0));
            members.len() > 1 && differs(&|it| it.first().copied()) && (is_bracket || differs(&|it| it.last().copied()))
        };
        let mut frames: Vec<_> = frames.into_values().filter(|members| members.len() > 1).collect();
        frames.iter_mut().for_each(|members| members.retain(|it| self.is_whole(filler(it))));
        // One value in the place of another, with no word of its own, is another meaning and no other wording.
        let swaps_values = |members: &[(usize, Range<usize>)]| {
            let mut columns = members.iter().filter_map(|member| {
                match filler(member).iter().map(|&it| self.all.term(it)).collect::<Vec<_>>()[..] {
                    [Term::Slot(slot)] => Some(&slot.columns),
                    _ => None,
                }
            });
            columns.next().is_some_and(|first| columns.any(|other| other != first))
        };
        frames.retain(|members| is_tight(members) && shared(members) > 0 && !swaps_values(members));
        // Of two ways to cut out an optional stretch, the one that starts with a mark or with a space reads better.
        frames.sort_by_cached_key(|members| {
            std::cmp::Reverse(((members.len() - 1) * shared(members), std::cmp::Reverse(members[0].1.start)))
        });

        let (mut is_used, mut plan) = (vec![false; survey.alternatives.len()], Vec::new());
        for mut members in frames {
            members.retain(|(index, _)| !is_used[*index]);
            if is_tight(&members) {
                members.iter().for_each(|(index, _)| is_used[*index] = true);
                plan.push(members);
            }
        }
        for members in &plan {
            let host = members.iter().find_map(|member| self.host(survey, member, members));
            let choice = host.unwrap_or_else(|| self.all.new_choice());
            for (index, stretch) in members.iter().filter(|member| filler(member) != [choice.1]) {
                self.cut(&survey.alternatives[*index], stretch, choice);
            }
        }
        !plan.is_empty()
    }

    /// A choice that is all of one member's stretch takes in the others', if it serves nowhere else or they are like its own.
    fn host(
        &self,
        survey: &Survey,
        (index, stretch): &(usize, Range<usize>),
        members: &[(usize, Range<usize>)],
    ) -> Option<(RuleIndex, Symbol)> {
        let &[site] = &survey.alternatives[*index].symbols[stretch.clone()] else { return None };
        let rule = self.all.site(site)?;
        let choice = survey.choices.get(&rule)?;
        let mut symbols = members
            .iter()
            .filter(|(other, _)| other != index)
            .map(|(index, it)| &survey.alternatives[*index].symbols[it.clone()]);
        let is_alike = |filler: &[Symbol]| {
            let mut columns = BTreeSet::new();
            for &symbol in filler {
                match self.all.term(symbol) {
                    Term::Slot(slot) => columns.extend(slot.columns.iter().chain(&slot.sources)),
                    Term::Site(_) => return false,
                    Term::Word(_) => {}
                }
            }
            !filler.is_empty() && choice.signatures.contains(&columns) && self.places[&rule].len() == 1
        };
        let has_site = |filler: &[Symbol]| {
            filler.iter().any(|&it| {
                self.all
                    .site(it)
                    .is_some_and(|it| it == rule || survey.choices.get(&it).is_some_and(|it| it.within.contains(&rule)))
            })
        };
        symbols
            .all(|filler| {
                !has_site(filler) && (choice.frames == 1 || choice.fillers.contains(filler) || is_alike(filler))
            })
            .then_some((rule, site))
    }

    /// Whether all of a choice may stand where one of its wordings does.
    fn may_stand_in(&self, choice: &Choice, filler: &[Symbol], [_, after]: Surroundings) -> bool {
        let is_inside = !self.all.is_end(after);
        if filler.is_empty() {
            return choice.is_decided
                || (is_inside && choice.is_short && choice.signatures.iter().all(BTreeSet::is_empty));
        }
        choice.is_decided || is_inside || choice.signatures.len() == 1
    }

    /// Puts a choice wherever one of its wordings stands between neighbours that the choice has had.
    fn apply(&mut self, survey: &Survey) -> bool {
        let mut known: FxHashMap<(usize, Surroundings), Vec<RuleIndex>> = FxHashMap::default();
        for (&rule, choice) in &survey.choices {
            self.places[&rule].iter().for_each(|&place| known.entry((choice.table, place)).or_default().push(rule));
        }
        let longest = survey.choices.values().flat_map(|choice| &choice.fillers).map(Vec::len).max().unwrap_or(0);
        let (mut has_applied, mut entered) = (false, BTreeSet::new());
        let mut hosts = BTreeSet::new();
        for wording in survey.alternatives.iter().filter(|wording| self.may_cut(wording)).collect::<Vec<_>>() {
            let (own, length) = (wording.location.rule, wording.symbols.len());
            let stretches = (0..=longest.min(length))
                .rev()
                .flat_map(|size| (0..=length - size).map(move |start| start..start + size));
            let found = stretches
                .filter(|it| {
                    it.len() < length
                        && self.is_edge(&wording.symbols, it.start)
                        && self.is_edge(&wording.symbols, it.end)
                })
                .find_map(|stretch| {
                    let (place, filler) =
                        (self.all.surroundings(wording, stretch.start, stretch.end), &wording.symbols[stretch.clone()]);
                    let fits = |rule: &&RuleIndex| {
                        let choice = &survey.choices[rule];
                        let is_circular = **rule == own
                            || choice.within.contains(&own)
                            || hosts.contains(*rule)
                            || choice.within.iter().any(|it| hosts.contains(it));
                        let is_repeated = filler.is_empty()
                            && wording.symbols.iter().any(|&it| {
                                it == choice.site
                                    || self
                                        .all
                                        .site(it)
                                        .and_then(|it| survey.choices.get(&it))
                                        .is_some_and(|it| it.within.contains(rule))
                            });
                        !is_circular
                            && !is_repeated
                            && choice.fillers.contains(filler)
                            && self.may_stand_in(choice, filler, place)
                    };
                    Some((stretch, *known.get(&(wording.location.table, place))?.iter().find(fits)?))
                });
            if let Some((stretch, rule)) = found.filter(|_| !entered.contains(&own)) {
                self.cut(wording, &stretch, (rule, survey.choices[&rule].site));
                hosts.insert(own);
                entered.extend(survey.choices[&rule].within.iter().copied().chain([rule]));
                has_applied = true;
            }
        }
        has_applied
    }

    fn are_one(&self, (a, first): (RuleIndex, &Choice), (b, second): (RuleIndex, &Choice)) -> bool {
        let common: Vec<_> = first.fillers.intersection(&second.fillers).collect();
        let worded = common.iter().filter(|filler| !filler.is_empty()).count();
        if worded == 0 || first.within.contains(&b) || second.within.contains(&a) {
            return false;
        }
        let pairs = || self.places[&a].iter().flat_map(|one| self.places[&b].iter().map(move |other| (one, other)));
        let is_alike =
            first.signatures.union(&second.signatures).count() == 1 || (first.is_decided && second.is_decided);
        match pairs().find(|(one, other)| one == other) {
            Some((&[_, after], _)) => is_alike || worded > 1 || !self.all.is_end(after),
            // Short words agree with the value beside them, so they cannot serve beside another.
            None if first.signatures.iter().all(BTreeSet::is_empty)
                && pairs().any(|(one, other)| {
                    (0..2).any(|side| {
                        one[side] != other[side] && self.all.is_slot(one[side]) && self.all.is_slot(other[side])
                    })
                }) =>
            {
                false
            }
            None => {
                is_alike
                    && (worded > 3
                        || (common.len() > 1
                            && pairs().any(|(one, other)| {
                                one[0] == other[0]
                                    || (one[1] == other[1] && !self.agrees[first.table] && !self.all.is_end(one[1]))
                            })))
            }
        }
    }

    /// Makes one choice of two that have wordings and neighbours in common.
    fn merge(&mut self, survey: &Survey) -> bool {
        let mut owners: FxHashMap<(usize, &[Symbol]), Vec<RuleIndex>> = FxHashMap::default();
        let (mut merged, mut touched): (FxHashMap<Symbol, (RuleIndex, Symbol)>, BTreeSet<RuleIndex>) =
            Default::default();
        for (&rule, choice) in &survey.choices {
            let keys = || {
                choice
                    .fillers
                    .iter()
                    .filter(|filler| !filler.is_empty())
                    .map(|filler| (choice.table, filler.as_slice()))
            };
            let rivals: BTreeSet<_> = keys().filter_map(|key| owners.get(&key)).flatten().copied().collect();
            // A merge inside either, in the same step, could close a circle.
            let is_free = |it: &Choice| it.within.is_disjoint(&touched);
            let host = rivals.into_iter().find(|&it| {
                is_free(choice)
                    && is_free(&survey.choices[&it])
                    && self.are_one((it, &survey.choices[&it]), (rule, choice))
            });
            match host {
                Some(host) => {
                    merged.insert(choice.site, (host, survey.choices[&host].site));
                    touched.extend([host, rule]);
                    let places = self.places.remove(&rule).unwrap_or_default();
                    self.places.entry(host).or_default().extend(places);
                }
                None => keys().for_each(|key| owners.entry(key).or_default().push(rule)),
            }
        }
        for wording in &survey.alternatives {
            for (at, host) in
                wording.symbols.iter().enumerate().filter_map(|(at, symbol)| Some((at, *merged.get(symbol)?)))
            {
                wording.pieces.iter().for_each(|&piece| self.all.refer(piece, at, host));
            }
        }
        !merged.is_empty()
    }
}
