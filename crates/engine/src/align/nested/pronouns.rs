//! Keeping a pronoun to the places where it can only mean the subject before it.
//!
//! The test `is topic` goes by the first value of the fact before. That is not the subject of "The manager of Elm is Ann",
//! nor of "Elm is in Oslo, which is in Norway", so "it" would mislead after either. Tidy examples show where their pronouns
//! go. For untidy ones, a pronoun gets rules of its own, which only follow a sentence that is all predicates of one subject.

use sentplan_rules::{RuleFile, Wording};

use super::rules::{CLAUSE, CONJUNCT, FURTHER, MORE, PRONOUN, REPRISE, RESUMED, SENTENCES, STATEMENT, SUBJECT};

pub(super) fn keep_after_subjects(file: &mut RuleFile) {
    let subjects = file.rules.iter_mut().filter_map(|(rule, wordings)| {
        let column = rule.strip_suffix(SUBJECT)?;
        let pronouns: Vec<_> = wordings.extract_if(.., |it| !it.says.is_empty()).collect();
        (!pronouns.is_empty()).then(|| (format!("{column}{PRONOUN}"), pronouns))
    });
    let pronouns: Vec<_> = subjects.collect();
    if pronouns.is_empty() {
        return;
    }
    let of = |rule: &str| file.rules.get(rule).cloned().unwrap_or_default().into_iter();
    let source = if of(STATEMENT).any(|it| !it.examples.is_empty()) { STATEMENT } else { CLAUSE };
    let statements: Vec<_> = of(source).filter(|it| it.say.contains(SUBJECT)).collect();
    let reprises = statements.iter().map(|it| with_site(it, SUBJECT, PRONOUN)).collect();
    let mut further: Vec<_> = of(MORE).collect();
    further.extend(of(MORE).filter(|it| it.say.contains(SENTENCES)).map(|it| with_site(&it, SENTENCES, RESUMED)));
    let (mut sentences, mut resumed) = (Vec::new(), Vec::new());
    for wording in of(SENTENCES) {
        let own = match Vec::from_iter(wording.sites()).iter().map(String::as_str).collect::<Vec<_>>()[..] {
            [CLAUSE, MORE] => {
                sentences.push(wording.clone());
                with_site(&wording, CLAUSE, STATEMENT)
            }
            [STATEMENT, ref others @ .., MORE] if others.iter().all(|it| *it == CONJUNCT) => wording,
            _ => {
                sentences.push(wording);
                continue;
            }
        };
        let own = with_site(&own, MORE, FURTHER);
        resumed.push(with_site(&own, STATEMENT, REPRISE));
        sentences.push(own);
    }
    let rules =
        [(SENTENCES, sentences), (FURTHER, further), (RESUMED, resumed), (STATEMENT, statements), (REPRISE, reprises)];
    file.rules.extend(rules.map(|(rule, wordings)| (rule.to_owned(), wordings)).into_iter().chain(pronouns));
}

/// A wording with another rule at one site.
fn with_site(wording: &Wording, old: &str, new: &str) -> Wording {
    let say = wording.say.replacen(&format!("{old}("), &format!("{new}("), 1);
    Wording { say: say.replacen(&format!("{old}}}"), &format!("{new}}}"), 1), ..wording.clone() }
}
