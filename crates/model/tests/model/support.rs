//! Models to try things on.

use std::cmp::Ordering;
use std::sync::OnceLock;

use sentplan_engine::{ExampleId, Learner, Settings};
use sentplan_formats::Layout;
use sentplan_model::{
    Correction, CorrectionError, CorrectionId, Judgement, Model, Review, RuleQuery, UserRules, Verdict,
};
use sentplan_rules::{Options, Probability, RuleId, Trust};
use sentplan_tree::{Context, Entities, Example, Tree};

pub const SHIPS: [&str; 7] = ["Aurora", "Bluebell", "Corsair", "Dauntless", "Ember", "Fulmar", "Gannet"];
const PORTS: [&str; 5] = ["Oslo", "Cork", "Riga", "Brest", "Vigo"];
pub const SAIL: &str = "sail(ship=Heron, port=Bergen)";
pub const BOTH: &str = "sail(ship=Heron, port=Bergen), delay(ship=Heron, hours=40)";

pub fn example(plan: &str, text: &str) -> Example {
    Example::new(Tree::parse_plan(plan).unwrap()).with_text(text)
}

pub fn say(plan: &str, text: &str) -> Correction {
    Correction::Say(Box::new(example(plan, text)))
}

/// The rows of a CSV file, by its path from this crate.
pub fn rows(path: &str) -> Vec<Example> {
    let corpus =
        Layout::default().or_every_column().read_corpus(format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    corpus.into_records().unwrap().into_iter().map(|record| record.example).collect()
}

pub fn sheet(name: &str, part: &str) -> Vec<Example> {
    rows(&format!("../../examples/sheets/{name}/{part}.csv"))
}

pub fn plans(examples: &[Example]) -> Vec<(Tree, Context)> {
    sentplan_model::preview_plans(examples)
}

fn result(team: &str, opponent: &str, [scored, conceded]: [usize; 2], crowd: usize, mood: &str) -> String {
    format!("team={team}, opponent={opponent}, scored={scored}, conceded={conceded}, crowd={crowd}, mood={mood}")
}

pub fn game(score: [usize; 2]) -> String {
    result("Heron", "Bergen", score, 900, "good")
}

/// The best text of each example's plan at some trust, however doubtful.
pub fn texts(model: &Model, examples: &[Example], trust: Trust) -> Vec<Option<String>> {
    let options = Options { trust, max_doubt: Some(Probability::CERTAIN), ..Options::default() };
    examples.iter().map(|it| model.generate(&it.plan, &it.context, &options).ok()?.remove(0).text).collect()
}

/// A learner, and the model that it last published.
pub struct Trained {
    pub learner: Learner,
    pub model: Model,
    last_id: u64,
}

impl Trained {
    pub fn new(language: &str, examples: Vec<Example>) -> Self {
        Self::shared(&OnceLock::new(), language, examples)
    }

    /// The first test that needs a model learns it for the others.
    fn shared(learned: &OnceLock<Model>, language: &str, examples: Vec<Example>) -> Self {
        let settings = Settings { language: Some(language.to_owned()), ..Settings::default() };
        let (mut learner, last_id) = (Learner::new(settings, Entities::new()).unwrap(), examples.len() as u64);
        learner.add((1..).map(ExampleId).zip(examples).collect());
        let model = learned.get_or_init(|| {
            learner.train(Some(3), |_| {});
            Model::learned_by(&learner, UserRules::default()).unwrap()
        });
        Self { model: model.clone(), learner, last_id }
    }

    pub fn earnings() -> Self {
        static LEARNED: OnceLock<Model> = OnceLock::new();
        Self::shared(&LEARNED, "en-US", sheet("earnings", "train"))
    }

    pub fn moebel() -> Self {
        static LEARNED: OnceLock<Model> = OnceLock::new();
        Self::shared(&LEARNED, "de-DE", sheet("moebel", "train"))
    }

    /// Nested plans, with a choice of verbs and a pronoun.
    pub fn ships() -> Self {
        let examples = (0..36).flat_map(|n| {
            let (ship, port, hours) = (SHIPS[n % 7], PORTS[n % 5], 2 + n % 11);
            let verb = if n % 4 == 0 { "is bound for" } else { "sails to" };
            let (sail, delay) =
                (format!("sail(ship={ship}, port={port})"), format!("delay(ship={ship}, hours={hours})"));
            [
                example(&sail, &format!("{ship} {verb} {port}.")),
                example(&delay, &format!("{ship} is {hours} hours late.")),
                example(&format!("{sail}, {delay}"), &format!("{ship} {verb} {port}. It is {hours} hours late.")),
            ]
        });
        static LEARNED: OnceLock<Model> = OnceLock::new();
        Self::shared(&LEARNED, "en", examples.collect())
    }

    /// Rows whose verbs depend on the score, and whose last word says a column.
    pub fn matches() -> Self {
        let examples = (0..42).map(|n| {
            let (team, opponent, scored, conceded) = (SHIPS[n % 7], PORTS[n % 5], n % 6, n * 5 % 7 % 4);
            let verb = match scored.cmp(&conceded) {
                Ordering::Greater => "beat",
                Ordering::Equal => "drew with",
                Ordering::Less => "lost to",
            };
            let (crowd, (mood, said)) = (500 + 11 * n, [("good", "cheerful"), ("bad", "gloomy")][n / 2 % 2]);
            let text = format!("{team} {verb} {opponent} {scored}-{conceded}. The crowd of {crowd} was {said}.");
            example(&result(team, opponent, [scored, conceded], crowd, mood), &text)
        });
        static LEARNED: OnceLock<Model> = OnceLock::new();
        Self::shared(&LEARNED, "en", examples.collect())
    }

    pub fn add(&mut self, examples: Vec<Example>) {
        let ids = Vec::from_iter((self.last_id + 1..).take(examples.len()).map(ExampleId));
        self.last_id += examples.len() as u64;
        self.learner.add(ids.iter().copied().zip(examples).collect());
        self.model = self.model.with_additions(&self.learner, &ids).unwrap();
    }

    pub fn train(&mut self) {
        self.learner.train(Some(3), |_| {});
        self.model = self.model.relearned(&self.learner).unwrap();
    }

    pub fn examples(&self) -> Vec<Example> {
        self.learner.examples().map(|(_, example)| example.clone()).collect()
    }

    pub fn correct(&mut self, correction: Correction) -> Result<CorrectionId, CorrectionError> {
        let (model, id) = self.model.correct(correction, &Vec::from_iter(self.learner.examples().map(|it| it.1)))?;
        self.model = model;
        Ok(id)
    }

    pub fn undo(&mut self, id: CorrectionId) {
        let (model, undone) = self.model.undo(&[id]).unwrap();
        assert_eq!(undone, [id]);
        self.model = model;
    }

    /// The review of the examples.
    pub fn review(&self) -> Review {
        self.model.review_examples(&Vec::from_iter(&self.examples())).unwrap()
    }

    /// A verdict on the commonest sentence with these words.
    pub fn verdict(&self, words: &str, verdict: Verdict) -> Judgement {
        let lines = self.review().lines;
        let line = lines.iter().find(|line| line.sentence.pattern.contains(words));
        Judgement::new(&line.unwrap_or_else(|| panic!("no {words:?} in {lines:#?}")).sentence.id, verdict)
    }

    pub fn judge(&mut self, judgements: &[Judgement]) {
        self.model = self.model.judge(judgements).unwrap();
    }

    /// Approves the sentences of these rows.
    pub fn approve(&mut self, rows: &[Example]) {
        let lines = self.model.review(&plans(rows)).unwrap().lines;
        self.judge(&Vec::from_iter(lines.iter().map(|line| Judgement::new(&line.sentence.id, Verdict::Approve))));
    }

    /// The 20 best texts of a plan at some trust.
    pub fn texts(&self, plan: &str, trust: Trust) -> Vec<String> {
        let options = Options { trust, n_best: 20, max_doubt: Some(Probability::CERTAIN), ..Options::default() };
        let outputs = self.model.generate(&Tree::parse_plan(plan).unwrap(), &Context::new(), &options);
        outputs.unwrap_or_default().into_iter().map(|output| output.text.unwrap()).collect()
    }

    pub fn text(&self, plan: &str) -> String {
        self.texts(plan, Trust::Spliced).into_iter().next().unwrap_or_default()
    }

    /// The commonest wording with these words.
    pub fn rule(&self, words: &str) -> RuleId {
        self.model.rules(&RuleQuery { words: Some(words.to_owned()), ..RuleQuery::default() })[0].id
    }
}
