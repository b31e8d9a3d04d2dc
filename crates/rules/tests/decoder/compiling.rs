//! A file that is compiled after an earlier one means what it means by itself.

use sentplan_rules::{Grammar, Options, RuleFile};
use sentplan_tree::Dialect;

use crate::{Rules, n_best};

fn file(columns: &str, clauses: &str, more: &str) -> RuleFile {
    RuleFile::parse(&format!(
        r#"
        columns = {{ {columns} }}
        [rules]
        Text = [{{ plan = "[]", say = "" }}, {{ plan = "{{a, ...rest}}", say = "{{Clause(a)}}. {{Text(rest)}}" }}]
        Clause = [{clauses}]
        {more}"#
    ))
    .unwrap_or_else(|faults| panic!("{faults}"))
}

#[test]
fn any_file_may_follow_any_other() {
    let rate = r#"{ plan = "rate(inn, euros)", say = "{inn} costs {euros}" }"#;
    let cheap = r#"{ plan = "rate(inn, euros)", say = "{inn} is cheap", when = "euros < 9", says = ["euros"] }"#;
    let beds = r#"{ plan = "beds(inn, count)", say = "{Inn(inn)} has {count} beds" }"#;
    let inn = r#"Inn = [{ plan = "x", say = "{x}" }, { plan = "x", say = "it", when = "x is topic", says = ["x"] }]"#;
    let files = [
        file("euros = { kind = 'number' }", rate, ""),
        file("euros = { kind = 'number' }", &format!("{rate}, {cheap}"), ""),
        file("euros = { kind = 'number' }", &format!("{}, {cheap}", rate.replace("\" }", "\", weight = 0.5 }")), ""),
        file("euros = { kind = 'number' }", &format!("{rate}, {beds}"), inn),
        file("euros = { kind = 'number', form = 'fixed(2)' }", &format!("{rate}, {beds}"), inn),
        file(
            "euros = { kind = 'number' }, count = { kind = 'number', form = 'words' }",
            &format!("{rate}, {beds}"),
            inn,
        ),
    ];
    for earlier in &files {
        let known = Grammar::compile(earlier).unwrap();
        for file in &files {
            let [fresh, next] =
                [Grammar::compile(file), known.compile_next(earlier, file)].map(|it| Rules(it.unwrap()));
            for plan in ["rate(inn=Ash, euros=8)", "rate(inn=Ash, euros=20), beds(inn=Ash, count=4)"] {
                let options = Options { explain: true, ..n_best(9) };
                assert_eq!(next.generate(plan, &options), fresh.generate(plan, &options));
            }
        }
    }
}

#[test]
fn an_added_head_makes_the_forms_dependency_trees() {
    let files = ["{ lf = 'open' }", "{ lf = 'open' }, { lf = 'is(^, attr=open)' }"];
    let [earlier, file] = files.map(|wordings| RuleFile::parse(&format!("rules.Text = [{wordings}]")).unwrap());
    let known = Grammar::compile(&earlier).unwrap();
    assert_eq!(known.dialect(), Dialect::OpenCcg);
    assert_eq!(known.compile_next(&earlier, &file).unwrap().dialect(), Dialect::Dependency);
}
