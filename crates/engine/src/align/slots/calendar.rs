//! The ways in which a text might write a date or a time. Forms that show the same fields are one candidate.

use sentplan_rules::Kind;

use super::vocabulary::Candidate;

const DAY_AND_MONTH: &[&str] = &[
    "d MMMM",
    "MMMM d",
    "d. MMMM",
    "d 'de' MMMM",
    "d MMM",
    "MMM d",
    "d. MMM",
    "M月d日",
    "M월 d일",
    "dd MMMM",
    "MMMM dd",
    "dd MMM",
    "MMM dd",
    "dd/MM",
    "MM/dd",
    "d/M",
    "M/d",
    "dd.MM.",
    "d.M.",
    "dd.MM",
];
const WHOLE_DATE: &[&str] = &[
    "d MMMM y",
    "MMMM d, y",
    "d. MMMM y",
    "d 'de' MMMM 'de' y",
    "d MMM y",
    "MMM d, y",
    "d. MMM y",
    "y年M月d日",
    "y년 M월 d일",
    "dd MMMM y",
    "MMMM dd, y",
    "dd MMM y",
    "MMM dd, y",
    "MMMM d y",
    "y-MM-dd",
    "dd/MM/y",
    "MM/dd/y",
    "d/M/y",
    "M/d/y",
    "dd.MM.y",
    "d.M.y",
    "d. M. y",
    "dd-MM-y",
    "d-M-y",
    "y/MM/dd",
    "y/M/d",
    "y.MM.dd",
    "dd/MM/yy",
    "MM/dd/yy",
    "M/d/yy",
    "dd.MM.yy",
    "long",
    "medium",
];
const MONTH_AND_YEAR: &[&str] = &["LLLL y", "MMMM y", "MMMM 'de' y", "MMM y", "y年M月", "y년 M월", "MM/y"];
const CLOCK: &[&str] = &[
    "HH:mm",
    "H:mm",
    "h:mm a",
    "h:mm",
    "hh:mm a",
    "hh:mm",
    "HH:mm:ss",
    "H:mm:ss",
    "h:mm:ss a",
    "hh:mm:ss a",
    "H.mm",
    "HH.mm",
    "h.mm",
    "H'h'mm",
    "HH'h'mm",
    "H 'h' mm",
    "H時mm分",
    "H時m分",
    "HHmm",
    ":mm",
    "h a",
    "H",
    "h",
];

pub(super) fn candidates(name: &str, kind: Kind, all: &mut Vec<Candidate>) {
    // The same instant may be saved in another zone than the texts use.
    let zones: &[&str] = if kind == Kind::DateTime { &["utc|", ""] } else { &[""] };
    let mut add = |filter: &str, patterns: &[&str], cost| {
        let quoted =
            |pattern: &str| if pattern.contains('\'') { format!("\"{pattern}\"") } else { format!("'{pattern}'") };
        let forms =
            zones.iter().flat_map(|zone| patterns.iter().map(move |it| format!("{zone}{filter}({})", quoted(it))));
        all.push(Candidate::new(name, forms, cost));
    };
    if kind != Kind::Time {
        add("date", WHOLE_DATE, 0.0);
        add("date", DAY_AND_MONTH, 0.0);
        add("date", MONTH_AND_YEAR, 0.5);
        add("date", &["EEEE", "EEE"], 0.5);
        add("date", &["MMMM", "LLLL", "MMM"], 0.5);
        add("date", &["y"], 1.0);
        add("date", &["d", "dd"], 1.0);
    }
    if kind != Kind::Date {
        add("time", CLOCK, 0.0);
    }
    if kind != Kind::Time {
        all.push(Candidate::new(format!("{name}.day"), ["nth", "ordinal"], 1.0));
    }
}
