//! The export for Alto.

use sentplan_rules::{AltoGrammar, RuleFile};

use crate::parse;

#[test]
fn wordings_become_productions_and_plans_become_their_terms() {
    let file = RuleFile::parse(
        r#"
        columns = { place = {} }
        [rules]
        Text = [{ plan = "food(place, level=x)", say = "{place}'s {Level(x)}", weight = 0.5 }]
        Level = [{ plan = '"good"', say = "100%" }, { plan = "x", say = "{x}", when = "x != 'bad'" }]"#,
    )
    .unwrap();
    let (alto, ids) = (AltoGrammar::new(&file).unwrap(), ["Text", "Level"].map(|rule| file.rules[rule][0].id()));
    let food =
        |level: &str| format!("'food'('%cons'('place'('%value'('%end')), '%cons'('level'({level}), '%nil'('%end'))))");
    let expected = [
        format!("'Text'! -> '{}'('Level') [5e-1]", ids[0]),
        format!("[plan] {}", food("?1")),
        "[lf] '%cons'('%slot'('place'), '%cons'('%27s', '%cons'(?1, '%nil'('%end'))))".into(),
        String::new(),
        format!("'Level' -> '{}' [1e0]", ids[1]),
        "[plan] '=good'('%end')".into(),
        "[lf] '%cons'('100%25', '%nil'('%end'))".into(),
    ];
    assert_eq!(alto.irtg().lines().skip(3).collect::<Vec<_>>(), expected);
    let input = alto.input(&parse("food(level=good, place=Dojo)")).unwrap();
    assert_eq!((input.tree, input.log_probability), (food("'=good'('%end')"), 0.5_f64.ln()));
    assert_eq!(alto.input(&parse("food(level=fair, place=Dojo)")), None);
}
