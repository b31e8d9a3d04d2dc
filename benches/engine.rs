//! Measures the engine in process: `SENTPLAN_CORPORA=... cargo bench --bench engine [WORD]`. With a word, only the
//! measurements whose names have it are made. docs/performance.md has the figures.
#![allow(clippy::unwrap_used)]

use std::path::PathBuf;
use std::time::{Duration, Instant};

use sentplan_engine::{ExampleId, Grammar, Learner, Options, Settings};
use sentplan_tree::{Context, Example, Tree};

fn corpus(name: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("SENTPLAN_CORPORA").expect("SENTPLAN_CORPORA must name the corpora")).join(name)
}

fn read(name: &str) -> Vec<Example> {
    sentplan_formats::read_corpus(corpus(name)).unwrap().records.into_iter().map(|record| record.example).collect()
}

fn aligned(name: &str, examples: Vec<Example>) -> Learner {
    let table = corpus(name).with_file_name("entities.tsv");
    let entities = table.exists().then(|| sentplan_formats::read_entities(table).unwrap());
    let mut learner = Learner::new(Settings::default(), entities.unwrap_or_default()).unwrap();
    learner.add((0..).map(ExampleId).zip(examples).collect());
    learner
}

fn trained(name: &str) -> (Learner, Grammar) {
    let mut learner = aligned(name, read(name));
    learner.train(None, |_| {});
    let grammar = learner.publish();
    (learner, grammar)
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let start = Instant::now();
    (work(), start.elapsed())
}

fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

/// The most memory that the process has had so far, where the system says.
fn peak_memory() -> String {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap_or("unknown").trim().to_owned()
}

fn latency(grammar: &Grammar, plans: &[Example]) -> String {
    let mut options = Options::default();
    options.guess = true;
    let time = |plan: &Example| timed(|| grammar.generate(&plan.plan, &plan.context, &options).unwrap()).1;
    let mut times: Vec<Duration> = plans.iter().map(time).collect();
    times.sort();
    format!("median {:.2?}, p99 {:.2?}", times[times.len() / 2], times[times.len() * 99 / 100])
}

fn long_run() {
    let name = "methodius/train-700.xml";
    let mut changed = 0;
    let train = || aligned(name, read(name)).train(Some(5000), |progress| changed += progress.changed);
    let time = timed(|| on_threads(1, train)).1;
    println!(
        "5,000 epochs, one thread: {time:.1?}, peak {}, {} derivations change an epoch",
        peak_memory(),
        changed / 5000
    );
}

fn small_models() {
    for (folder, extension) in
        [("methodius", "xml"), ("weather", "tsv"), ("e2e", "csv"), ("webnlg-en", "xml"), ("webnlg-de", "xml")]
    {
        let ((mut learner, grammar), time) =
            timed(|| on_threads(1, || trained(&format!("{folder}/train-700.{extension}"))));
        let plans = sentplan_formats::read_plans(corpus(&format!("{folder}/dev-plans.{extension}"))).unwrap();
        let plans: Vec<Example> = plans.into_iter().map(|record| record.unwrap().example).collect();
        println!(
            "{folder}, one thread: training {time:.1?}, a plan {}, an add {:.1?}",
            latency(&grammar, &plans),
            add(&mut learner)
        );
    }
}

/// The time to add an example and publish.
fn add(learner: &mut Learner) -> Duration {
    let example = learner.examples().next().unwrap().1.clone();
    timed(|| (learner.add(vec![(ExampleId(u64::MAX), example)]), learner.publish())).1
}

fn large_model() {
    let name = "webnlg-en/train.xml.gz";
    let times = [2, 1].map(|threads| {
        let ((mut learner, _), time) = timed(|| on_threads(threads, || trained(name)));
        println!(
            "All of {name}, {threads} threads: {time:.1?}, peak {}, an add {:.1?}",
            peak_memory(),
            add(&mut learner)
        );
        time
    });
    println!("Two threads are {:.2} times as fast", times[1].div_duration_f64(times[0]));
    let examples = read(name);
    let epochs = [10, 1].map(|step| {
        let mut learner = aligned(name, examples.iter().step_by(step).cloned().collect());
        timed(|| on_threads(1, || learner.train(Some(5), |_| {}))).1
    });
    println!("Ten times the examples take {:.1} times as long an epoch", epochs[1].div_duration_f64(epochs[0]));
}

fn growth() {
    let name = "webnlg-en/train-700.xml";
    let (examples, (_, grammar)) = (read(name), trained(name));
    for facts in [3, 30, 300] {
        let all = examples.iter().filter(|example| example.plan.children[0].children.len() == 1);
        let plan = Tree::list(vec![Tree::group(
            all.flat_map(|it| it.plan.children[0].children.clone()).cycle().take(facts).collect(),
        )]);
        let mut options = Options::default();
        options.guess = true;
        println!(
            "{facts} unordered facts: {:.1?}",
            timed(|| grammar.generate(&plan, &Context::new(), &options).unwrap()).1
        );
    }
    let (mut facts, mut text) = (Vec::new(), String::new());
    for example in &examples {
        if text.split(' ').count() < 500 {
            facts.extend(example.plan.children[0].children.clone());
            text = format!("{text} {}", example.text.as_ref().unwrap());
        }
    }
    let (mut learner, long) =
        (aligned(name, examples), Example::new(Tree::list(vec![Tree::group(facts)])).with_text(text));
    println!(
        "Adding a text of 500 words: {:.1?}",
        timed(|| learner.add(vec![(ExampleId(u64::MAX), long)])[0].clone().unwrap()).1
    );
}

fn main() {
    let word = std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    // Peak memory only grows, so the measurements that report it go from small to large.
    let all: [(&str, fn()); 4] =
        [("long_run", long_run), ("small_models", small_models), ("growth", growth), ("large_model", large_model)];
    all.iter().filter(|(name, _)| name.contains(&word)).for_each(|(_, measure)| measure());
}
