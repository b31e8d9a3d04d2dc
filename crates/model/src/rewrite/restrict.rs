//! Takes banned wordings and sentences out of a file's rules, and makes preferred ones heavier.
//!
//! Bans name words and not rules, so they hold however the next training cuts those words into rules. Where a wording
//! has the words for only some of its choices, those choices are spelled out, and only the lines that have them go.

use std::collections::BTreeSet;

use indexmap::IndexSet;
use sentplan_rules::source::all_of;
use sentplan_rules::{RuleFile, Segment, Value, segments};

use super::{Line, Lines, Role, Roles, Term, terms};

/// How many times heavier a preferred wording becomes.
const PREFERENCE: f64 = 1e4;
/// Into how many lines one wording may be spelled out. Past that, all of it counts as having the words.
const MOST_LINES: usize = 5_000;

/// The words that a ban or a preference is about.
pub struct Pattern {
    say: String,
    terms: Vec<Term>,
    scope: Scope,
    /// If a slot stands for one of the words: the condition under which it writes another.
    exception: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Scope {
    /// A whole sentence, with any words that agree with its values.
    Sentence,
    /// Anywhere in a wording. A site in the pattern stands for any words.
    Within,
    /// A wording that is written just so. This is for those with too few words to be told from others.
    Verbatim,
}

/// How many of a pattern's terms may have been matched so far.
type States = BTreeSet<usize>;

impl Pattern {
    pub fn sentence(say: &str) -> Self {
        let terms = terms(&segments(say).unwrap_or_default());
        let scope = if terms.is_empty() { Scope::Verbatim } else { Scope::Sentence };
        Self { say: say.to_owned(), scope, terms, exception: None }
    }

    /// The same sentence with a slot for one of its words, wherever the rules have a slot after the word before:
    /// "It {guidance} its guidance" can say "It kept its guidance".
    fn with_slots(&self, roles: &Roles) -> Vec<Self> {
        let lines = roles.lines.values().flatten().filter(|line| line.head.plan.is_none());
        let pairs = lines.flat_map(|line| Vec::from_iter(terms(&line.segments).windows(2).map(<[Term]>::to_vec)));
        let mut variants = Vec::new();
        for pair in IndexSet::<_>::from_iter(pairs) {
            let [before @ Term::Word(_), slot @ Term::Value(names)] = &pair[..] else { continue };
            for (at, own) in self.terms.windows(2).enumerate().filter(|(_, own)| own[0] == *before) {
                let ([name], Term::Word(word)) = (&names[..], &own[1]) else { continue };
                let mut terms = self.terms.clone();
                terms[at + 1] = slot.clone();
                let exception = Some(format!("{name}|string|lower != {}", Value::text(word).literal()));
                variants.push(Self { say: self.say.clone(), terms, scope: self.scope, exception });
            }
        }
        variants
    }

    pub fn wording(say: &str) -> Self {
        let all = Self::sentence(say).terms;
        let is_solid = |term: &Term| !matches!(term, Term::Site(_));
        let (first, last) = (all.iter().position(is_solid), all.iter().rposition(is_solid));
        let terms = first.zip(last).map(|(first, last)| all[first..=last].to_vec()).unwrap_or_default();
        let is_telling = terms.iter().any(|it| matches!(it, Term::Word(_))) && (terms.len() > 1 || all.len() == 1);
        let scope = if is_telling { Scope::Within } else { Scope::Verbatim };
        Self { say: say.to_owned(), terms, scope, exception: None }
    }

    /// Whether a line has the words, whatever is chosen at its sites.
    pub fn is_in(&self, roles: &Roles, line: &Line) -> bool {
        self.matches(roles, line, &|_| false)
    }

    /// Whether a line can have the words, by some wordings at the choices that are `open`.
    fn matches(&self, roles: &Roles, line: &Line, open: &dyn Fn(usize) -> bool) -> bool {
        match self.scope {
            Scope::Verbatim => line.say() == self.say,
            _ => {
                self.run(roles, line, States::from([0]), self.scope == Scope::Within, open).contains(&self.terms.len())
            }
        }
    }

    /// Reads a line from some states. With `restarts`, a match may begin at any of its terms.
    fn run(
        &self,
        roles: &Roles,
        line: &Line,
        mut states: States,
        restarts: bool,
        open: &dyn Fn(usize) -> bool,
    ) -> States {
        let end = self.terms.len();
        for term in terms(&line.segments) {
            if states.is_empty() {
                break;
            }
            let mut next: States = states.iter().flat_map(|&state| self.step(state, &term)).flatten().collect();
            if let Term::Site(at) = term
                && let Segment::Site { rule, .. } = &line.segments[at]
            {
                let role = roles.role(line, at);
                let is_entered = (role == Role::Choice && open(at)) || role == Role::Agreement;
                let begun = States::from_iter(states.iter().copied().filter(|&state| !restarts || state > 0));
                for filler in roles.of(rule).iter().filter(|it| is_entered && line.fits(it)) {
                    next.extend(self.run(roles, filler, begun.clone(), false, &|_| true));
                    // A match that lies wholly inside the filler is dealt with in the filler's own rule.
                    let inside = restarts.then(|| self.run(roles, filler, States::from([0]), true, &|_| true));
                    next.extend(inside.into_iter().flatten().filter(|&state| state < end));
                }
            }
            next.extend(restarts.then_some(0));
            states = next;
        }
        states
    }

    fn step(&self, state: usize, term: &Term) -> [Option<usize>; 2] {
        let is_within = self.scope == Scope::Within;
        match self.terms.get(state) {
            None => [is_within.then_some(state), None],
            Some(Term::Site(_)) if is_within => [Some(state), Some(state + 1)],
            Some(Term::Site(_)) => [(!matches!(term, Term::Value(_))).then_some(state + 1), None],
            Some(wanted) => [(wanted == term).then_some(state + 1), None],
        }
    }

    /// Lines that together say what this one does, each with whether it has the words.
    pub fn divide(&self, roles: &Roles, line: Line) -> Vec<(Line, bool)> {
        let (mut divided, mut pending) = (Vec::new(), vec![line]);
        while let Some(line) = pending.pop() {
            let may_match = self.matches(roles, &line, &|_| true);
            let is_decided = !may_match || self.is_in(roles, &line) || divided.len() + pending.len() > MOST_LINES;
            let choices = || line.sites().filter(|&(at, _)| !is_decided && roles.role(&line, at) == Role::Choice);
            let needed = choices().find(|&(at, _)| !self.matches(roles, &line, &|other| other != at));
            match needed.or_else(|| choices().next()) {
                Some((at, rule)) => pending.extend(
                    roles.of(rule).iter().rev().filter(|it| line.fits(it)).map(|it| line.inline(at, it, roles)),
                ),
                None => divided.push((line, may_match)),
            }
        }
        divided
    }
}

/// The rules under the bans and preferences of the user's file. A banned sentence is banned to learned wordings alone,
/// as the user may have approved the same words under another condition.
pub fn restrict(roles: &Roles, user: &RuleFile) -> Lines {
    let mut rules = roles.lines.clone();

    let preferences = user.preferred.iter().map(|say| (Pattern::wording(say), Some(PREFERENCE)));
    let bans = user.banned_wordings.iter().map(|say| (Pattern::wording(say), None));
    let rejections = user.banned_sentences.iter().map(|say| Pattern::sentence(say));
    let rejections = rejections.flat_map(|it| it.with_slots(roles).into_iter().chain([it])).map(|it| (it, None));
    // Spelling out a choice puts in its rule's wordings as they were, so the bans come last, and run until none applies.
    let patterns = Vec::from_iter(preferences.chain(bans).chain(rejections));
    for (rule, lines) in &mut rules {
        let mut pending = Vec::from_iter(lines.drain(..).rev().map(|line| (line, 0)));
        while let Some((line, done)) = pending.pop() {
            let Some((pattern, factor)) = patterns.get(done) else {
                let bans = patterns.iter().filter(|(it, factor)| factor.is_none() && it.scope != Scope::Sentence);
                let is_banned =
                    !line.choices.is_empty() && bans.into_iter().any(|(it, _)| has_banned(it, roles, &line));
                lines.extend((!is_banned).then_some(line));
                continue;
            };
            if pattern.scope == Scope::Sentence && (line.head.doubt.is_none() || !roles.units.contains(rule)) {
                pending.push((line, done + 1));
                continue;
            }
            for (mut line, has_words) in pattern.divide(roles, line).into_iter().rev() {
                line.head.weight *= factor.filter(|_| has_words).unwrap_or(1.0);
                if let Some(exception) = pattern.exception.as_deref().filter(|_| has_words) {
                    line.head.when = all_of(line.clauses().into_iter().chain([exception]));
                }
                let is_kept = !has_words || factor.is_some() || pattern.exception.is_some();
                pending.extend(is_kept.then_some((line, done + 1)));
            }
        }
    }
    rules
}

/// Whether spelling out a line's choices has brought a banned wording into it.
fn has_banned(ban: &Pattern, roles: &Roles, line: &Line) -> bool {
    let is_chosen = |filler: &&Line| line.choices.iter().any(|&(_, id)| id == filler.root);
    ban.is_in(roles, line) || roles.lines.values().flatten().filter(is_chosen).any(|filler| ban.is_in(roles, filler))
}
