//! Keeping clear what a connective or a relative clause applies to, where untidy examples often do not.

use sentplan_rules::{RuleFile, Wording};

use super::rules::{CLAUSE, MODIFIER, MORE, PASSAGE, RELATIVE, SENTENCES, SET_OFF};

/// How much a relation prefers to have a list of two within its own sentence.
const WHOLE_SCOPE: f64 = 20.0;

/// In "take a coat because it is cold. It is wet", the second reason is no longer one. So a relation that ends with a list
/// gets a heavier wording that has it in one clause.
pub(super) fn keep_lists_in_relations(file: &mut RuleFile) {
    let Some(wordings) = file.rules.get_mut(PASSAGE) else { return };
    let within = |wording: &Wording| {
        let (label, before) =
            (wording.plan.as_ref()?.strip_suffix("(a, b)")?, wording.say.strip_suffix(&format!("{{{SENTENCES}(b)}}"))?);
        (!before.contains('.') && !wording.examples.is_empty()).then(|| Wording {
            plan: Some(format!("{label}(a, b@_(_, _))")),
            say: format!("{before}{{{CLAUSE}(b)}}"),
            weight: format!("{:.1e}", WHOLE_SCOPE * wording.weight).parse().unwrap_or(wording.weight),
            ..wording.clone()
        })
    };
    wordings.extend(Vec::from_iter(wordings.iter().filter_map(within)));
}

/// "The largest city in Elmshire which is in Norway" picks one of several Elmshires, or cities. A value needs no picking out,
/// so in English a relative clause that ends a sentence gets a comma.
pub(super) fn set_off_relatives(file: &mut RuleFile) {
    let takes_comma = |wording: &Wording| ["which ", "who ", "where "].iter().any(|it| wording.say.starts_with(it));
    let with_comma = |frame: &Wording, [old, new]: [&str; 2]| {
        let [old, new] = [old, new].map(|rule| format!(" {{{rule}(b)}}{{{MORE}(rest)}}"));
        let before = frame.say.strip_suffix(&old).filter(|before| before.ends_with('}'))?;
        Some(Wording { say: format!("{before},{new}"), ..frame.clone() })
    };
    if file.rules.get(RELATIVE).is_some_and(|wordings| wordings.iter().all(takes_comma)) {
        for frame in file.rules.get_mut(SENTENCES).into_iter().flatten() {
            with_comma(frame, [RELATIVE; 2]).into_iter().for_each(|new| *frame = new);
        }
    }
    let frames = file.rules.get(SENTENCES).into_iter().flatten();
    let frames = Vec::from_iter(frames.filter_map(|frame| with_comma(frame, [MODIFIER, SET_OFF])));
    let modifiers = file.rules.get_mut(MODIFIER).filter(|_| !frames.is_empty());
    let clauses = Vec::from_iter(modifiers.into_iter().flat_map(|all| all.extract_if(.., |it| takes_comma(it))));
    if !clauses.is_empty() {
        file.rules[SENTENCES].extend(frames);
        file.rules[SENTENCES].sort_by(|first, second| second.weight.total_cmp(&first.weight));
        file.rules.insert(SET_OFF.into(), clauses);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn which_gets_a_comma_at_the_end_of_a_sentence_and_that_gets_none() {
        let frames = |pronoun: &str| {
            let frames =
                ["{Clause(a)} {Relative(b)}{More(rest)}", "{Opening(a)} {Relative(b)} {Conjunct(c)}{More(rest)}"];
            let mut file = RuleFile::default();
            file.rules.insert(SENTENCES.into(), frames.map(Wording::new).into());
            file.rules.insert(RELATIVE.into(), vec![Wording::new(format!("{pronoun} {{Predicate}}"))]);
            set_off_relatives(&mut file);
            Vec::from_iter(file.rules[SENTENCES].iter().map(|wording| wording.say.contains(", {Relative")))
        };
        assert_eq!(frames("which"), [true, false]);
        assert_eq!(frames("that"), [false, false]);
    }

    #[test]
    fn where_gets_a_comma_and_other_modifiers_get_none() {
        let mut file = RuleFile::default();
        file.rules.insert(SENTENCES.into(), vec![Wording::new("{Clause(a)} {Modifier(b)}{More(rest)}")]);
        file.rules.insert(MODIFIER.into(), ["where {x} rules", "in {x}"].map(Wording::new).into());
        set_off_relatives(&mut file);
        let says = |rule: &str| Vec::from_iter(file.rules[rule].iter().map(|wording| &*wording.say));
        assert_eq!([says(MODIFIER), says(SET_OFF)], [["in {x}"], ["where {x} rules"]]);
        assert_eq!(says(SENTENCES)[1], "{Clause(a)}, {SetOff(b)}{More(rest)}");
    }
}
