//! Inflects a sentence that an earlier release approved.
//!
//! That release stored "Der {farbe} {typ}", and fitted the article and the ending as it wrote. Here the learned file shows
//! what they are: it has a rule of "Der {farbe}e", "Die {farbe}e" and "Das {farbe}e" before `{typ}`.

use sentplan_rules::source::{all_of, is_grammatical, is_membership, names};
use sentplan_rules::{Segment, Wording};

use crate::rewrite::{Line, Roles, Side};

/// No more places than this are inflected in one sentence, as each multiplies its wordings.
const MOST_PLACES: usize = 3;

/// The sentence in each gender that the learned rules know, with the condition of that gender.
pub(super) fn inflections(roles: &Roles, wording: &Wording) -> Vec<Wording> {
    let (mut rest, mut starts) = (wording.say.as_str(), vec![(String::new(), Vec::<&str>::new())]);
    for _ in 0..MOST_PLACES {
        let Some((before, fillers, after)) = first_place(roles, rest) else { break };
        let pairs = starts.iter().flat_map(|start| fillers.iter().map(move |filler| (start, filler)));
        starts = pairs
            .map(|((say, tests), &filler)| {
                (format!("{say}{before}{}", filler.say()), [&tests[..], &filler.clauses()].concat())
            })
            .collect();
        rest = after;
    }
    let own = Line::new(Side::Learned, "", wording);
    let inflected = |(start, tests): (String, Vec<&str>)| Wording {
        say: with_learned_forms(roles, &(start + rest)),
        when: all_of(own.clauses().into_iter().chain(tests)),
        ..wording.clone()
    };
    starts.into_iter().map(inflected).collect()
}

/// The text before the first words that a rule of genders has, that rule's wordings of their shape, and the text after.
fn first_place<'a, 'b>(roles: &'a Roles, say: &'b str) -> Option<(&'b str, Vec<&'a Line>, &'b str)> {
    let goes_by_noun = |line: &Line| {
        let is_class = |test: &&str| is_grammatical(test) || is_membership(test);
        line.sites().next().is_none() && line.head.says.is_empty() && line.clauses().iter().any(is_class)
    };
    let mut places = Vec::new();
    for parent in roles.lines.values().flatten().filter(|line| line.head.plan.is_none()) {
        for (site, rule) in parent.sites().filter(|(_, rule)| roles.of(rule).iter().all(goes_by_noun)) {
            let following = bare(&parent.segments[site + 1..]);
            let Some(next) = following.split_whitespace().next() else { continue };
            let shared = parent.say().split(' ').filter(|word| say.split(' ').any(|it| it == *word)).count();
            for filler in roles.of(rule) {
                let words = bare(&filler.segments);
                let found = format!(" {say}").find(&format!(" {words} {next}"));
                places.extend(found.map(|start| (start, words.len(), shared, rule, filler)));
            }
        }
    }
    let (start, length, _, rule, found) =
        places.into_iter().max_by_key(|&(start, length, shared, ..)| (std::cmp::Reverse(start), length, shared))?;
    let shape = |line: &Line| (line.say().split(' ').count(), Vec::from_iter(line.slots().flat_map(names)));
    let fillers = roles.of(rule).iter().filter(|line| shape(line) == shape(found)).collect();
    Some((&say[..start], fillers, &say[start + length..]))
}

/// Words as the earlier release stored them: slots have no filters and no endings.
fn bare(segments: &[Segment]) -> String {
    let (mut text, mut follows_slot) = (String::new(), false);
    for segment in segments {
        match segment {
            Segment::Slot(slot) => text.push_str(&format!("{{{}}}", slot.split('|').next().unwrap_or(slot))),
            Segment::Words(words) if follows_slot => text.push_str(words.trim_start_matches(char::is_alphabetic)),
            other => text.push_str(&other.to_string()),
        }
        follows_slot = matches!(segment, Segment::Slot(_));
    }
    text
}

/// Gives a slot the capital that it has after the same word in the learned file, as in "in {farbe|cap}".
fn with_learned_forms(roles: &Roles, say: &str) -> String {
    let pairs = roles.lines.values().flatten().flat_map(|line| line.segments.windows(2));
    pairs.fold(say.to_owned(), |say, pair| match pair {
        [Segment::Words(words), Segment::Slot(slot)] => {
            match (words.split_whitespace().next_back(), slot.strip_suffix("|cap")) {
                (Some(word), Some(column)) if word.starts_with(char::is_lowercase) => {
                    say.replace(&format!(" {word} {{{column}}}"), &format!(" {word} {{{slot}}}"))
                }
                _ => say,
            }
        }
        _ => say,
    })
}
