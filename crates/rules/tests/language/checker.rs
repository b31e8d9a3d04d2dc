//! Each mistake is named by its line, with its cause and the nearest valid name.

use sentplan_rules::RuleFile;

use crate::assert_all;

const COLUMNS: &str = r#"[columns]
change = { kind = "number" }
guidance = { kind = "text", values = ["raised", "cut"] }
"rénové" = { kind = "flag" }
day = { kind = "date" }
"#;

fn faults(source: &str) -> String {
    let faults = RuleFile::parse_with_warnings(source).map_or_else(|faults| faults.0, |(_, warnings)| warnings);
    faults.iter().map(ToString::to_string).collect::<Vec<_>>().join(" / ")
}

/// Each line is `input => fault`, in which "¶" is a line break. `file` makes a rule file of the input.
#[track_caller]
fn check(lines: &str, prefix: &str, file: impl Fn(&str) -> String) {
    let cases = lines.trim().lines().map(|line| line.trim().split_once(" => ").expect("an arrow"));
    assert_all(cases, |input| match faults(&file(&input.replace('¶', "\n"))) {
        none if none.is_empty() => "fine".into(),
        faults => faults.strip_prefix(prefix).map_or(format!("elsewhere: {faults}"), String::from),
    });
}

#[test]
fn mistakes_in_conditions() {
    let cases = r#"
        chnage > 0 => there is no column "chnage"; did you mean "change"?
        guidance == raised => there is no column "raised"; declare it under [columns], or put a text in quotes
        guidance == 'rasied' => guidance is never "rasied"; did you mean "raised"?
        guidance not in ['cut', 'kept'] => guidance is never "kept"; it is one of ["raised", "cut"]
        'yse' == rénové => rénové is never "yse"; did you mean "yes"?
        rénové == 'non' => fine
        rénové == true and day >= '2027-01-01' and day - day > 3 and (day + 1).month in [1, 2] => fine
        change|plural == 'once' => plural is never "once"; did you mean "one"?
        guidance > 3 => cannot compare guidance (a text) with 3 (a number)
        change == '3' => cannot compare change (a number) with '3' (a text)
        day > 2027-01-01 => cannot compare day (a date) with a number; write a date in quotes, as in '2027-03-04'
        day > '2027-13-01' => cannot compare day (a date) with '2027-13-01' (a text); write a date in quotes, as in '2027-03-04'
        change in 'abc' => cannot look for change (a number) in 'abc' (a text)
        change == none => nothing compares with none; write "is given" or "is not given"
        -1 in [change] * 99999999 => * does not work on a list and 99999999 (a number)
        guidance + 1 => + does not work on guidance (a text) and 1 (a number); join texts with ~
        change|rond => there is no filter or function "rond"; did you mean "round"?
        range(99) => there is no filter or function "range"
        change is givn => there is no test "givn"; did you mean "given"?
        guidance|round => round needs a number, not guidance (a text); |number takes the figure from a text
        change|fixed(99999) => fixed cannot take 99999 as its places: give a whole number from 0 to 28
        change|fixed(trimm=true) => fixed has no argument "trimm"; did you mean "trim"?
        change|money => money needs its argument "currency"
        change|abs(1) => abs takes no arguments
        change|duration => duration needs the unit of a number, as in duration('minutes')
        day|date('%d') => date cannot take '%d' as its pattern: give a CLDR pattern such as "d MMMM y" or "HH:mm", with any other letters in single quotes
        day.mnth => day (a date) has no part "mnth"; did you mean "month"?
        day.weekday => day (a date) has no part "weekday"; write |weekday
        change = 0 => write "==" to compare, not "="
        change > => expected a value, but found the end
        (change > 0 => expected ")", but found the end
        change > 0 && change < 1 => '&' has no meaning in an expression; write "and"
        guidance == 'cut => a text lacks its closing '"#;
    check(cases, "line 9: rule Text: ", |when| {
        format!("{COLUMNS}[rules]\nText = [\n  'a',\n  {{ say = 'b', when = \"{when}\" }},\n]")
    });
}

#[test]
fn mistakes_in_wordings() {
    let cases = r#"
        "{Txet}" => there is no rule "Txet"; did you mean "Text"?
        "{Change}" => there is no rule "Change"; did you mean "change"?
        "{Text|capp}" => there is no filter or function "capp"; did you mean "cap"?
        "{chnage|abs}" => in {chnage|abs}: there is no column "chnage"; did you mean "change"?
        "{change > 0}" => in {change > 0}: a test has no words; put it in "when", or write 'this' if test else 'that'
        "{change" => a "{" is never closed; write "{{" for a plain brace
        "{{{change}}} { {'}': 1}['}'] }" => fine
        { say = "a", wen = "change > 0" } => there is no key "wen"; did you mean "when"?
        { say = "a", says = ["guidence"] } => there is no column "guidence"; did you mean "guidance"?
        { when = "change > 0" } => the wording lacks "say"; write say = "" for no words
        { say = 3 } => say must be a text in quotes
        { say = "a", weight = 0 } => a weight must be a number above 0
        { say = "a", doubt = nan } => a doubt must be from 0 to 1
        { say = "a", examples = "1-99999999999" } => examples must be numbers, as in [1, 2] or "1-5 8", and not millions of them
        3 => a wording is a text in quotes, or a table such as { say = "..." }"#;
    check(cases, "line 9: rule Text: ", |wording| format!("{COLUMNS}[rules]\nText = [\n  'a',\n  {wording},\n]"));
}

#[test]
fn mistakes_in_columns() {
    let cases = r#"
        x = { kind = "numbr" } => x: there is no kind "numbr"; did you mean "number"?
        x = { knid = "number" } => x: there is no key "knid"; did you mean "kind"?
        x = "number" => x: a column must be a table, such as { kind = "number" }
        "Net Sales" = {} => Net Sales: expressions cannot use this name; write "net_sales", which reads the same cells
        x = { value = "x + 1" } => x: its value cannot use itself
        x = { value = "y" }¶y = {} => x: its value uses "y", which must be declared before it
        x = { value = "change + 1", kind = "date" } => x: its value is a number, but its kind is date
        x = { value = "change + 1", form = "date('y')" } => x: date needs a date or a date with a time, not x (a number)
        x = { omit = "y > chnage" }¶y = {} => x: there is no column "chnage"; did you mean "change"?"#;
    check(cases, "line 6: column ", |column| format!("{COLUMNS}{column}"));
}

#[test]
fn mistakes_in_the_whole_file() {
    let cases = r#"
        language = "german" => 1: unknown language "german": did you mean "de"?
        [columns]¶größe = {} => 2: put a key in quotes if it has more than a-z, digits, - and _
        [colums] => 1: there is no key "colums"; did you mean "columns"?
        [rules]¶Text = ["a"]¶Text = ["b"] => 3: this is not TOML: duplicate key
        [rules]¶Start = ["a"] => 2: rule Start: no rule is called Text, from which every text starts
        [rules]¶Text = ["a"]¶moved = ["b"] => 3: rule moved: a rule's name starts with a capital, and has only letters, digits and _
        [rules]¶Text = ["{A}"]¶A = ["a {B}"]¶B = ["b {A}"] => 3: rule A: it never ends, as it always comes back to itself by way of B; add a wording that does not
        [rules]¶Text = ["a {Text}", "{Empty}"]¶Empty = [] => fine
        [rules]¶Text = ["a"]¶Spare = ["b"] => 3: warning: rule Spare: it is never used, as no wording that Text leads to has {Spare}
        [[rules.Text]]¶say = "a"¶when = "x" => 3: rule Text: there is no column "x"; declare it under [columns], or put a text in quotes
        [rules]¶Text = [{ plan = "rate(club)", say = "{club} {city}" }] => fine
        [rules]¶Text = [{ plan = "rate(club)", say = "{clb}" }] => 2: warning: rule Text: "clb" is no column or variable, so the plan must have such a key; did you mean "club"?
        [bans]¶phrases = [" "] => 2: bans: a phrase is empty"#;
    check(cases, "line ", str::to_owned);
}

#[test]
fn all_mistakes_are_listed_in_the_order_of_their_lines() {
    let faults = RuleFile::parse("[rules]\nText = ['{a}',\n3]\n[columns]\nb = { kind = 1 }").unwrap_err();
    assert_eq!(faults.0.iter().map(|fault| fault.line).collect::<Vec<_>>(), [Some(2), Some(3), Some(5)]);
}

#[test]
fn rules_that_double_their_text_are_refused() {
    let rules: String = (0..80).map(|level| format!("R{level} = ['{{R{0}}}{{R{0}}}']\n", level + 1)).collect();
    assert!(faults(&format!("[rules]\nText = ['{{R0}}']\n{rules}R80 = ['']")).contains("even its shortest text"));
}

#[test]
fn a_file_past_a_limit_is_refused() {
    let computed: String = (0..1001).map(|number| format!("c{number} = {{ value = '1' }}\n")).collect();
    assert!(faults(&format!("[columns]\n{computed}")).contains("at most 1000 computed columns"));
    assert!(faults(&format!("bans = [{}]", "1,".repeat(1_600_000))).contains("words and marks of TOML"));
    assert!(faults(&format!("bans = {}", "[".repeat(100_000))).contains("not TOML"));
    assert_eq!(RuleFile::parse(&format!("[rules]\nText = ['{}']", "{x}".repeat(10_000))).unwrap_err().0.len(), 100);
}
