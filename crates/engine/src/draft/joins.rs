//! The wordings of a nested plan that the sampler keeps joined to their frame.
//!
//! Writers may have "Elm is closed" as a sentence, and mostly "because Elm is shut". The sampler then makes one rule of
//! "because" and "is shut". In the file, that site gets a rule of its own, in which "is shut" outweighs "is closed", and
//! which leaves all else to the general rule. A join that would change no text is not written.

use indexmap::IndexMap;
use sentplan_rules::{RuleFile, Wording};

use super::two_digits;
use crate::align::{Term, rule_name, unused};
use crate::choices::Derivations;
use crate::corpus::Corpus;

/// A join needs this many uses, and this many times those that a heavier rival has in its place.
const LEAST_USES: usize = 4;
const MAJORITY: usize = 2;
/// A wording is joined if this share of samples have it in one rule with its frame.
const JOINED: f64 = 0.5;
/// A joined wording outweighs its rivals by this factor, which is too little to favour its frame over others.
const LEAD: f64 = 1.1;
/// The sampler's rules join at most three wordings in a row.
const DEPTH: usize = 2;

/// A wording's rule, pattern and words, by which it is found in the file.
type Spelling<'a> = (&'a str, Option<&'a str>, String);

struct Joins<'a> {
    corpus: &'a Corpus,
    all: &'a Derivations,
    /// For each piece, the one whose site it fills.
    parents: Vec<Option<usize>>,
    file: &'a RuleFile,
    new_rules: IndexMap<String, Vec<Wording>>,
}

pub(super) fn write(corpus: &Corpus, all: &Derivations, file: &mut RuleFile) {
    let mut joins = Joins { corpus, all, parents: all.parents(), file, new_rules: IndexMap::new() };
    let pieces = all.roots.iter().flatten().flat_map(|&root| all.below(root));
    let mut frames = Vec::new();
    for (frame, uses) in joins.by_spelling(pieces) {
        if uses.len() >= LEAST_USES && joins.wordings(&frame).next().is_some() {
            let word =
                frame.2.split(['{', '}']).step_by(2).flat_map(|words| words.split(|it: char| !it.is_alphabetic()));
            let word = word.max_by_key(|word| word.len()).filter(|word| !word.is_empty()).unwrap_or(frame.0);
            if let Some(say) = joins.with_own_rules(&uses, word, DEPTH) {
                frames.push((frame.0.to_owned(), frame.1.map(str::to_owned), frame.2.clone(), say));
            }
        }
    }
    let new_rules = joins.new_rules;
    for (rule, plan, old, new) in frames {
        let frames = file.rules[&rule].iter_mut().filter(|it| it.plan == plan && it.say == old);
        frames.for_each(|frame| frame.say.clone_from(&new));
    }
    file.rules.extend(new_rules);
}

impl<'a> Joins<'a> {
    fn by_spelling(&self, pieces: impl Iterator<Item = usize>) -> IndexMap<Spelling<'a>, Vec<usize>> {
        let (all, mut groups) = (self.all, IndexMap::<_, Vec<_>>::new());
        for index in pieces {
            let piece = &all.pieces[index];
            let say = piece.symbols.iter().map(|&it| all.space(it).to_owned() + &all.term(it).spell()).collect();
            let spelling = (all.name(piece.location.rule), all.head(piece.location).plan.as_deref(), say);
            groups.entry(spelling).or_default().push(index);
        }
        groups
    }

    fn wordings<'s>(&self, (rule, plan, say): &'s Spelling) -> impl Iterator<Item = &'a Wording> + use<'a, 's> {
        self.file.rules.get(*rule).into_iter().flatten().filter(move |it| it.plan.as_deref() == *plan && it.say == *say)
    }

    /// The words of a frame, if any of its sites needs a rule of its own in these uses. `word` goes into their names.
    fn with_own_rules(&mut self, uses: &[usize], word: &str, depth: usize) -> Option<String> {
        let (all, known) = (self.all, self.new_rules.len());
        let (mut say, mut sites) = (String::new(), 0..);
        for &symbol in &all.pieces[uses[0]].symbols {
            say += all.space(symbol);
            say += &match all.term(symbol) {
                Term::Site(site) if depth > 0 => {
                    let at = sites.next()?;
                    let fillers = uses.iter().map(|&piece| all.pieces[piece].children[at]);
                    site.spell(&self.own_rule(&site.rule, fillers, word, depth).unwrap_or(site.rule.to_string()))
                }
                term => term.spell(),
            };
        }
        (self.new_rules.len() > known).then_some(say)
    }

    /// The name of a new rule for the joined ones among a site's fillers, if it would choose otherwise than `general`.
    fn own_rule(
        &mut self,
        general: &str,
        fillers: impl Iterator<Item = usize>,
        word: &str,
        depth: usize,
    ) -> Option<String> {
        let (fillers, mut own) = (self.by_spelling(fillers), Vec::new());
        let uses_of = |it: &Wording| fillers.get(&(general, it.plan.as_deref(), it.say.clone())).map_or(0, Vec::len);
        for (filler, uses) in fillers.iter().filter(|(_, uses)| uses.len() >= LEAST_USES) {
            let say = self.with_own_rules(uses, word, depth - 1);
            let joined: f64 = uses.iter().map(|&piece| self.joined_share(piece, DEPTH - depth)).sum();
            let gives_way = |it: &Wording| MAJORITY * uses_of(it) <= uses.len() && self.applies_to_all(it, uses);
            for wording in self.wordings(filler) {
                let rivals = heavier_rivals(&self.file.rules[general], wording);
                let wins = joined >= JOINED * uses.len() as f64 && rivals.clone().all(gives_way);
                let weight = rivals.clone().next().filter(|_| wins).map(|it| two_digits(LEAD * it.weight));
                if weight.is_some() || say.is_some() {
                    let (say, weight) = (say.clone().unwrap_or(wording.say.clone()), weight.unwrap_or(wording.weight));
                    own.push(Wording { say, weight, ..wording.clone() });
                }
            }
        }
        own.first()?;
        let mut examples = Vec::from_iter(self.file.rules[general].iter().flat_map(|it| it.examples.iter().copied()));
        examples.sort_unstable();
        examples.dedup();
        own.push(Wording { doubt: Some(0.0), examples, ..Wording::new(format!("{{{general}}}")) });
        let is_taken = |name: &str| self.file.rules.contains_key(name) || self.new_rules.contains_key(name);
        let name = unused(&format!("{general}{}", rule_name(["with", word])), is_taken);
        self.new_rules.insert(name.clone(), own);
        Some(name)
    }

    /// The share of samples that join a piece to its frame, at most. `between` other pieces lie on the way up to it.
    fn joined_share(&self, piece: usize, between: usize) -> f64 {
        let path = std::iter::successors(Some(piece), |&piece| self.parents[piece]).take(between + 1);
        path.map(|piece| 1.0 - self.all.cut_share(piece).unwrap_or(1.0)).fold(1.0, f64::min)
    }

    /// Whether the writers of these uses passed a wording over. One for a special case must go on winning there.
    fn applies_to_all(&self, wording: &Wording, uses: &[usize]) -> bool {
        let row = |&piece: &usize| {
            let piece = &self.all.pieces[piece];
            &self.corpus.tables[piece.location.table].rows[piece.row]
        };
        let holds = |test: &String| {
            self.corpus.formula(test).is_some_and(|test| uses.iter().all(|it| test.holds(row(it), &self.corpus.locale)))
        };
        wording.when.iter().all(holds)
    }
}

/// The wordings before one that differ from it only in their words and conditions, heaviest first.
fn heavier_rivals<'a>(rule: &'a [Wording], wording: &'a Wording) -> impl Iterator<Item = &'a Wording> + Clone {
    let is_rival =
        |it: &&Wording| (&it.plan, &it.says) == (&wording.plan, &wording.says) && it.sites().eq(wording.sites());
    rule.iter().filter(is_rival).take_while(|it| it.say != wording.say)
}
