//! Whether a text's own words fit its plan: which values they say, which conditions they deny, and whether two values
//! have changed places.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use indexmap::IndexSet;
use sentplan_rules::Expression;
use sentplan_rules::source::{is_grammatical, names};
use sentplan_tree::Example;

use super::{Mention, Text, Use};
use crate::rewrite::{Term, ends_sentence, words};

/// How much better two values must fit each other's places to count as swapped. A word beside a value counts 1.
const CLEAR_SWAP: usize = 2;
/// How many words a slot or a site may have become.
const LONGEST_GAP: usize = 6;
/// How many places of one run of words are followed up.
const MOST_STARTS: usize = 16;

/// What stands beside a mention.
enum Neighbour {
    Word(String),
    Mention(usize),
}

impl Text<'_> {
    /// Whether the text has all of a wording's words, run after run, and not only inside its values.
    fn has_all(&self, it: &Use) -> bool {
        let ends = |run: &[String], starts: Range<usize>| {
            Vec::from_iter(
                starts
                    .filter(|&at| self.words.get(at..).is_some_and(|it| it.starts_with(run)))
                    .map(|at| at + run.len()),
            )
        };
        let Some((first, rest)) = it.known.runs.split_first() else { return false };
        let later = |before: Vec<usize>, run: &Vec<String>| {
            before.into_iter().take(MOST_STARTS).flat_map(|end| ends(run, end..end + LONGEST_GAP)).collect()
        };
        it.known.words().any(|word| self.own_words.contains(word))
            && !rest.iter().fold(ends(first, 0..self.words.len()), later).is_empty()
    }

    /// Whether the text has those words of a wording that tell it from others, one of them beside the same word as there.
    fn has_telling(&self, it: &Use, is_shared: impl Fn(&String) -> bool) -> bool {
        let mut pairs = it.known.runs.iter().flat_map(|run| run.windows(2)).filter(|pair| !pair.iter().all(&is_shared));
        it.known.words().all(|word| is_shared(word) || self.own_words.contains(word))
            && pairs.any(|pair| self.words.windows(2).any(|words| words == pair))
    }

    /// The wordings that are true of the plan, and that the text has, or has the telling words of: those that no false
    /// wording of the same rule has.
    pub fn echoes(&self) -> Vec<&Use<'_>> {
        let mut false_words = HashMap::<&str, HashSet<&String>>::new();
        for it in self.uses.iter().filter(|it| !it.holds) {
            false_words.entry(&it.known.rule).or_default().extend(it.known.words());
        }
        let has_telling = |it: &Use| {
            self.has_telling(it, |word| false_words.get(&*it.known.rule).is_some_and(|all| all.contains(word)))
        };
        self.uses.iter().filter(|it| it.holds && (self.has_all(it) || has_telling(it))).collect()
    }

    /// The facts that the text's own words say. Adds the conditions on which they do.
    pub fn worded(
        &self,
        example: &Example,
        copied: &HashSet<usize>,
        conditions: &mut IndexSet<String>,
    ) -> IndexSet<usize> {
        let facts = &self.facts.all;
        let literal = self.mentions.iter().filter(|it| it.slot.is_none()).flat_map(|it| it.facts.iter().copied());
        let is_marked =
            |at: &usize| !copied.contains(at) && example.spans.iter().any(|span| span.label == facts[*at].given.0);
        let mut worded: IndexSet<usize> = literal.chain((0..facts.len()).filter(is_marked)).collect();
        conditions.extend(worded.iter().map(|&fact| facts[fact].equality()));

        let is_copied = |it: &Use| {
            it.known.terms.iter().all(|term| match term {
                Term::Value(names) => {
                    names.iter().all(|name| it.binding.get(name).is_some_and(|fact| copied.contains(fact)))
                }
                _ => true,
            })
        };
        let wordless = self.uses.iter().filter(|it| it.holds && it.known.runs.is_empty() && is_copied(it));
        // Without a condition, a wording such as "it" only stands for a value that is named elsewhere.
        for it in self.echoes().into_iter().chain(wordless).filter(|it| !it.known.tests.is_empty()) {
            let new = Vec::from_iter(it.says().filter(|fact| !copied.contains(fact) && !worded.contains(fact)));
            let is_pronoun = it.known.tests.iter().all(|(test, _)| is_grammatical(test));
            if !(new.is_empty() || (is_pronoun && it.known.is_for_any_value())) {
                worded.extend(new);
                conditions.extend(it.tests(self.facts));
            }
        }
        // One copy serves two equal values if the text names both columns, as in "good food and service", or one entity.
        for (at, fact) in facts.iter().enumerate().filter(|(at, it)| it.is_owed && !copied.contains(at)) {
            let is_named = words(&fact.key.replace('_', " ")).all(|word| self.own_words.contains(&word));
            let is_entity = self.facts.scopes.len() > 1 && fact.value.as_text().is_some();
            let twin = (0..facts.len()).find(|other| copied.contains(other) && facts[*other].value == fact.value);
            if let Some(twin) = twin.filter(|_| (is_named || is_entity) && !worded.contains(&at)) {
                worded.insert(at);
                conditions.insert(format!("{} == {}", fact.variable, facts[twin].variable));
            }
        }
        worded
    }

    /// The words that the rules keep for other values, each with the reason.
    ///
    /// A learned condition may be an accident of the examples. So a word only counts as false if more than two in three of the
    /// wordings that have it are denied, the text has none of the others, and a value in the word's own sentence denies it.
    pub fn false_words(&self) -> Vec<String> {
        let mut balance = HashMap::<&String, isize>::new();
        for it in self.uses {
            let weight = match it.denied {
                Some(_) => -1,
                None if it.holds && self.has_all(it) => self.uses.len() as isize,
                None => 2,
            };
            it.known.words().for_each(|word| *balance.entry(word).or_default() += weight);
        }
        let possible: HashSet<&String> =
            balance.into_iter().filter(|&(_, sum)| sum >= 0).map(|(word, _)| word).collect();
        let is_excused = |it: &Use, test: &str| {
            let is_rival = |other: &Use| other.holds && other.known.rule == it.known.rule && self.has_all(other);
            if is_grammatical(test) { self.uses.iter().any(is_rival) } else { self.is_mirrored(it) }
        };
        let reason = |it: &Use| {
            let test = it.denied.as_deref().filter(|_| !it.known.is_for_any_value())?;
            let word = it.known.words().find(|word| !possible.contains(word) && self.own_words.contains(*word))?;
            let is_heard = self.has_all(it) || self.has_telling(it, |word| possible.contains(word));
            let is_false =
                is_heard && (test.contains(".gender") || self.is_near(word, it, test)) && !is_excused(it, test);
            is_false.then(|| format!("the rules have {word:?} only where {test}"))
        };
        IndexSet::<_>::from_iter(self.uses.iter().filter_map(reason)).into_iter().collect()
    }

    /// Whether a test reads a value that a sentence with this word copies, or that the wording itself says.
    fn is_near(&self, word: &str, it: &Use, test: &str) -> bool {
        let (mut sentence, mut with_word, mut of_fact) = (0, HashSet::new(), HashMap::<usize, Vec<usize>>::new());
        for (at, bytes) in self.own_runs().enumerate() {
            for part in self.text[bytes].split_inclusive(['.', '!', '?', '。', '\n']) {
                with_word.extend(words(part).any(|it| it == word).then_some(sentence));
                sentence += usize::from(ends_sentence(part));
            }
            self.mentions
                .get(at)
                .iter()
                .flat_map(|it| &it.facts)
                .for_each(|&fact| of_fact.entry(fact).or_default().push(sentence));
        }
        let mut facts = names(test).into_iter().filter_map(|name| it.binding.get(&name));
        facts.any(|fact| {
            it.says().any(|said| said == *fact)
                || of_fact.get(fact).into_iter().flatten().any(|it| with_word.contains(it))
        })
    }

    /// Whether a wording that compares two columns stands between two names that the rules have the other way round. That
    /// turns it over: "B lost to A" is true where "A lost to B" is not.
    fn is_mirrored(&self, it: &Use) -> bool {
        let is_before = |first: usize, second: usize| {
            self.uses.iter().any(|other| {
                let fact = |term: &Term| {
                    if let Term::Value(names) = term { other.binding.get(names.first()?).copied() } else { None }
                };
                Vec::from_iter(other.known.terms.iter().filter_map(fact)).windows(2).any(|pair| pair == [first, second])
            })
        };
        let is_name = |fact: usize| self.facts.all[fact].given.1.starts_with(char::is_uppercase);
        let is_around = |pair: &[Mention]| {
            let ([a, b], between) =
                ([pair[0].facts[0], pair[1].facts[0]], &self.text[pair[0].bytes.end..pair[1].bytes.start]);
            let has_words = it.known.runs.first().is_some_and(|run| words(between).eq(run.iter().cloned()));
            has_words && is_name(a) && is_name(b) && is_before(b, a) && !is_before(a, b)
        };
        let is_ordering = |(source, test): &(String, Expression)| test.names().len() > 1 && source.contains(['<', '>']);
        it.known.tests.iter().any(is_ordering) && self.mentions.windows(2).any(is_around)
    }

    fn neighbours(&self, at: usize) -> [Option<Neighbour>; 2] {
        let start = at.checked_sub(1).map_or(0, |before| self.mentions[before].bytes.end);
        let end = self.mentions.get(at + 1).map_or(self.text.len(), |after| after.bytes.start);
        let bytes = &self.mentions[at].bytes;
        let before = words(&self.text[start..bytes.start]).last().map(Neighbour::Word);
        let after = words(&self.text[bytes.end..end]).next().map(Neighbour::Word);
        let next = (at + 1 < self.mentions.len()).then_some(Neighbour::Mention(at + 1));
        [before.or(at.checked_sub(1).map(Neighbour::Mention)), after.or(next)]
    }

    /// How much the words around a mention suggest that it is this fact. The mention `apart` is no evidence.
    pub fn fit(&self, at: usize, fact: usize, apart: Option<usize>) -> usize {
        let stands_for = |it: &Use, term: &Term, fact: usize| matches!(term, Term::Value(names) if names.len() == 1 && it.binding.get(&names[0]) == Some(&fact));
        let evidence = |(side, neighbour): (usize, Option<Neighbour>)| {
            let is_beside = |is_other: &dyn Fn(&Use, &Term) -> bool| {
                let has = |it: &Use| {
                    it.known
                        .terms
                        .windows(2)
                        .any(|pair| stands_for(it, &pair[1 - side], fact) && is_other(it, &pair[side]))
                };
                self.uses.iter().any(|it| it.holds && !it.known.is_for_any_value() && has(it))
            };
            match neighbour {
                Some(Neighbour::Word(word)) => {
                    usize::from(is_beside(&|_, term| matches!(term, Term::Word(it) if *it == word)))
                }
                Some(Neighbour::Mention(other)) if Some(other) != apart => {
                    CLEAR_SWAP * usize::from(is_beside(&|it, term| stands_for(it, term, self.mentions[other].facts[0])))
                }
                _ => 0,
            }
        };
        self.neighbours(at).into_iter().enumerate().map(evidence).sum::<usize>()
            + CLEAR_SWAP * usize::from(self.is_labelled(at, fact))
    }

    /// Whether the name of a fact's column or node stands nearer to this mention than to any other: "the food is good".
    fn is_labelled(&self, at: usize, fact: usize) -> bool {
        let nodes = self.facts.scopes.iter().filter(|scope| scope.binding.values().any(|&it| it == fact));
        let nodes = Vec::from_iter(nodes.map(|scope| &scope.label));
        let is_alone = self.facts.scopes.len() > 1 && nodes.len() == 1;
        let name = if is_alone { nodes[0] } else { &self.facts.all[fact].key };
        let runs = Vec::from_iter(self.own_runs().map(|bytes| &self.text[bytes]));
        let is_nearest = |run: &str, is_before: bool, has_rival: bool| {
            let clause = if is_before { run.rsplit(['.', ',', ';']).next() } else { run.split(['.', ',', ';']).next() };
            let (is_apart, clause) = (clause != Some(run), Vec::from_iter(words(clause.unwrap_or_default())));
            let Some(position) = clause.iter().position(|word| word == name) else { return false };
            let distance = if is_before { clause.len() - 1 - position } else { position };
            !has_rival || is_apart || 2 * distance + 1 < clause.len()
        };
        is_nearest(runs[at], true, at > 0) || is_nearest(runs[at + 1], false, at + 1 < self.mentions.len())
    }

    /// Two values that each stand where the rules have the other.
    pub fn swap(&self) -> Option<String> {
        if let Some(it) = self.uses.iter().find(|it| it.holds && self.is_mirrored(it)) {
            return Some(format!(
                "the names around {:?} seem to have changed places",
                it.known.runs.first()?.join(" ")
            ));
        }
        let single = Vec::from_iter(
            self.mentions.iter().enumerate().filter(|(_, it)| it.facts.len() == 1).map(|(at, it)| (at, it.facts[0])),
        );
        let pairs = single.iter().enumerate().flat_map(|(next, a)| single[next + 1..].iter().map(move |b| (*a, *b)));
        let facts = &self.facts.all;
        let sort = |fact: usize| (facts[fact].value.kind(), facts[fact].given.1.starts_with(char::is_uppercase));
        let mut pairs = pairs.filter(|&((_, a), (_, b))| facts[a].value != facts[b].value && sort(a) == sort(b));
        let ((_, a), (_, b)) = pairs.find(|&((here, a), (there, b))| {
            let fit = |a, b| self.fit(here, a, Some(there)) + self.fit(there, b, Some(here));
            fit(b, a) >= fit(a, b) + CLEAR_SWAP
        })?;
        Some(format!("{} and {} seem to have changed places", facts[a].describe(), facts[b].describe()))
    }
}
