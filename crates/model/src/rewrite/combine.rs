//! Makes one file of the user's and the learned one.
//!
//! The user's rules come first, as they are. `Text` then has the learned file's wordings too, but so light that they only
//! count where the user's rules cannot say the whole plan. And each learned rule of sentences also has the user's
//! sentences about the same columns, so heavy that they win wherever they apply.

use std::collections::{BTreeSet, HashMap, HashSet};

use sentplan_rules::{Omit, RuleFile, START, Wording, unused_name};

use super::roles::overlap;
use super::{Import, Line, Lines, Roles, Term, terms};

/// The user's rule that holds retyped texts. They are whole texts, so they never stand in for a learned sentence.
pub const RETYPED: &str = "Retyped";
/// The weight of a text that is not wholly the user's.
const FALLBACK: f64 = 1e-100;
/// How many times heavier the user's sentences are among learned ones.
const PRECEDENCE: f64 = 1e8;

/// The rule of units in another file that has the same job as this rule. The two files' names may have nothing to do with
/// each other, so this goes by the columns that they say.
pub fn counterpart<'a>(roles: &Roles, rule: &str, other: &'a Roles) -> Option<&'a str> {
    let said = roles.said_by_rule(rule);
    let is_frame_only = |roles: &Roles, rule| roles.of(rule).iter().all(|line| roles.is_frame(line));
    let likeness = |candidate: &'a str| {
        let theirs = other.said_by_rule(candidate);
        let share = overlap(&said, &theirs);
        let is_nested = roles.has_patterns(rule) || other.has_patterns(candidate);
        let fits = roles.is_closed(rule) == other.is_closed(candidate) || other.of(candidate).is_empty();
        match candidate == rule {
            true if rule == START || (fits && (is_nested || share > 0.0 || theirs.is_empty())) => Some(2.0),
            false if fits && !is_nested && rule != START && candidate != START && share >= 0.5 => {
                (is_frame_only(roles, rule) == is_frame_only(other, candidate)).then_some(share)
            }
            _ => None,
        }
    };
    if let Some(same) = other.units.get(rule).filter(|same| rule != RETYPED && likeness(same).is_some()) {
        return Some(same);
    }
    let candidates = other.units.iter().map(String::as_str).rev().filter(|&it| it != RETYPED && rule != RETYPED);
    candidates.filter_map(|it| Some((it, likeness(it)?))).max_by(|a, b| a.1.total_cmp(&b.1)).map(|(it, _)| it)
}

/// One of the two files, with its lines as the bans leave them.
type Source<'a> = (&'a RuleFile, &'a Roles, &'a Lines);

/// The one file, and for each of its wordings the line that it was made from.
pub fn combine((user, user_roles, user_lines): Source, (learned, roles, learned_lines): Source) -> (RuleFile, Lines) {
    let (mut file, mut origins) = (user.clone(), user_lines.clone());
    file.rules =
        user_lines.iter().map(|(rule, lines)| (rule.clone(), lines.iter().map(Line::wording).collect())).collect();
    if !user.rules.is_empty() && adds_nothing(user_roles, learned_lines) {
        return (file, origins);
    }
    let import = Import::new(&mut file, learned);
    file.bans.extend(learned.bans.iter().filter(|phrase| !user.bans.contains(phrase)).cloned());
    let [user_only, learned_only] = share_columns(&mut file, user, learned, &import);
    file.rules.get_mut(START).into_iter().flatten().for_each(|it| it.says.extend(learned_only.iter().cloned()));

    let is_taken = |name: &str| user.rules.contains_key(name) || learned.rules.contains_key(name);
    let renamed: HashMap<&str, String> = (learned.rules.keys().filter(|rule| user.rules.contains_key(*rule)))
        .map(|rule| (&**rule, unused_name(&format!("{rule}_learned"), is_taken)))
        .collect();
    let there = |rule: &str| renamed.get(rule).map_or(rule, |name| name).to_owned();
    let mut add = |rule: String, line: &Line, wording: Wording| {
        file.rules.entry(rule.clone()).or_default().push(wording);
        origins.entry(rule).or_default().push(line.clone());
    };
    for line in learned_lines.get(START).into_iter().flatten() {
        let mut wording = import.wording(&line.wording(), there);
        wording.weight *= if user.rules.contains_key(START) { FALLBACK } else { 1.0 };
        wording.says.extend(user_only.iter().cloned());
        add(START.to_owned(), line, wording);
    }
    let guests = guests(user_roles, user_lines, roles);
    let is_start_used = learned_lines.values().flatten().flat_map(Line::sites).any(|(_, rule)| rule == START);
    let is_copied = |rule: &str| rule != START || (is_start_used && renamed.contains_key(START));
    for (rule, lines) in learned_lines.iter().filter(|(rule, _)| is_copied(rule)) {
        for &(line, _) in guests.iter().filter(|(_, host)| host == rule) {
            add(there(rule), line, Wording { weight: line.head.weight * PRECEDENCE, ..line.wording() });
        }
        lines.iter().for_each(|line| add(there(rule), line, import.wording(&line.wording(), there)));
    }
    // A ban may have left a rule without wordings.
    learned_lines.keys().filter(|rule| is_copied(rule)).for_each(|rule| _ = file.rules.entry(there(rule)).or_default());
    (file, origins)
}

/// The user's sentences, each with the learned rule in whose place it may stand.
fn guests<'a>(user: &Roles, lines: &'a Lines, learned: &'a Roles) -> Vec<(&'a Line, &'a str)> {
    let mut guests = Vec::new();
    for rule in user.units.iter().filter(|&rule| rule != RETYPED) {
        let host = counterpart(user, rule, learned);
        let by_columns = |line: &Line| {
            let like =
                learned.closest(&user.said_by(line)).filter(|like| like.rule != START && like.head.plan.is_none());
            like.filter(|like| line.head.plan.is_none() && user.is_closed(rule) && learned.is_closed(&like.rule))
        };
        for line in lines[rule].iter().filter(|line| !user.is_frame(line)) {
            guests.extend(host.or_else(|| Some(&by_columns(line)?.rule)).map(|host| (line, host)));
        }
    }
    guests
}

/// Whether the user's file has every learned wording, as it does once an export has been applied.
fn adds_nothing(user: &Roles, learned: &Lines) -> bool {
    let content = |line: &Line| {
        let terms = Vec::from_iter(terms(&line.segments).into_iter().filter(|it| !matches!(it, Term::Site(_))));
        (line.head.plan.clone(), terms, line.sites().count(), line.head.when.clone())
    };
    let held: HashSet<_> = user.lines.values().flatten().map(content).collect();
    learned.values().flatten().all(|line| held.contains(&content(line)))
}

/// Lets a text leave out what either file would. Returns the columns that only the user's file owes, and the computed ones
/// that only the learned file does. The other file's texts must count as saying those, as it knows nothing of them.
fn share_columns(file: &mut RuleFile, user: &RuleFile, learned: &RuleFile, import: &Import) -> [Vec<String>; 2] {
    let mut of_learned = BTreeSet::new();
    for (name, column) in &learned.columns {
        let name = import.column(name);
        if let Some(held) = file.columns.get_mut(&name).filter(|_| user.columns.contains_key(&name)) {
            held.omit = match (&held.omit, &column.omit) {
                (Omit::Always, _) | (_, Omit::Always) => Omit::Always,
                (own, Omit::Never) => own.clone(),
                (Omit::When(own), Omit::When(other)) if own != other => {
                    Omit::When(format!("({own}) or ({})", import.expression(other)))
                }
                (_, Omit::When(other)) => Omit::When(import.expression(other)),
            };
        }
        of_learned.insert(name);
    }
    let is_flat = !learned.has_patterns();
    let owed = || file.columns.iter().filter(|(_, column)| is_flat && column.omit != Omit::Always);
    let user_only = owed().filter(|(name, _)| !of_learned.contains(*name));
    let learned_only = owed().filter(|(name, it)| it.value.is_some() && !user.columns.contains_key(*name));
    [user_only.map(|it| it.0.clone()).collect(), learned_only.map(|it| it.0.clone()).collect()]
}
