//! Models through files and databases, whole and damaged.
#![allow(clippy::unwrap_used)]

mod database;
mod file;

use sentplan_engine::{Learner, Settings};
use sentplan_model::{Correction, Model as Published};
use sentplan_rules::Options;
use sentplan_store::{Metadata, Model};
use sentplan_tree::{Context, Entities, Example, Tree};

fn price(place: &str, dollars: u32) -> (Example, Metadata) {
    let plan = Tree::parse_plan(&format!("price(place={place}, dollars={dollars})")).unwrap();
    let example = Example::new(plan).with_text(format!("{place} costs {dollars} dollars."));
    (example, Metadata::from([("note".to_owned(), format!("about {place}"))]))
}

fn trained() -> Model {
    let settings = Settings { seed: 7, ..Settings::default() };
    let entities = Entities::from([("Komodo".to_owned(), vec![("gender".to_owned(), "n".to_owned())])]);
    let mut model = Model::new(Learner::new(settings, entities).unwrap());
    model.add(vec![price("Komodo", 29), price("Zoë", 14), price("Lark", 51)]);
    model.learner.train(Some(3), |_| {});
    model
}

/// The rules of a model, with one correction.
fn published(model: &Model) -> Published {
    let learned = Published::learned_by(&model.learner, Default::default()).unwrap();
    learned.correct(Correction::BanPhrase("dirt cheap".into()), &[]).unwrap().0
}

fn say(published: &Published) -> String {
    let outputs = published.generate(&price("Azuri", 8).0.plan, &Context::new(), &Options::default()).unwrap();
    outputs[0].text.clone().unwrap()
}

#[track_caller]
fn assert_same(found: &Model, expected: &Model) {
    assert_eq!(found.examples().collect::<Vec<_>>(), expected.examples().collect::<Vec<_>>());
    assert_eq!(found.learner.settings(), expected.learner.settings());
    assert_eq!(found.learner.entities(), expected.learner.entities());
    assert_eq!(found.learner.epoch(), expected.learner.epoch());
}
