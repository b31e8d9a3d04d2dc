//! Examples are added to a sheet one at a time.

use sentplan_engine::ExampleId;
use sentplan_rules::{Grammar, Options, Probability};
use sentplan_tree::Example;

use crate::sheets::rows;
use crate::support::*;

#[test]
fn an_added_row_never_makes_another_unsayable() {
    let anything = options(|it| it.max_doubt = Some(Probability::CERTAIN));
    let mut outdated = 0;
    for (sheet, language, count) in [("earnings", "en-US", 5), ("bank", "en-GB", 14), ("recettes", "fr-FR", 10)] {
        let (examples, unseen) = (rows(sheet, "train.csv"), rows(sheet, "test.csv"));
        let mut learner = learner(examples[..count].to_vec(), in_language(language));
        let mut file = learner.publish();
        for (id, example) in (1000..).map(ExampleId).zip(&examples[count..count + 4]) {
            let before = Grammar::compile(&file).unwrap();
            learner.add(vec![(id, example.clone())]);
            file = learner.publish_after(&file);
            let (after, relearned) = (Grammar::compile(&file).unwrap(), learner.grammar());
            let says =
                |grammar: &Grammar, row: &Example, options| grammar.generate(&row.plan, &row.context, options).is_ok();
            let by_default = Options::default();
            for row in unseen.iter().filter(|row| says(&before, row, &anything)) {
                assert!(says(&after, row, &anything), "{} made {} unsayable", example.plan, row.plan);
                if !says(&relearned, row, &anything) {
                    assert!(after.generate(&row.plan, &row.context, &by_default).is_err(), "{}", row.plan);
                    outdated += 1;
                }
            }
        }
    }
    assert!(outdated > 0, "no addition narrowed a condition");
}
