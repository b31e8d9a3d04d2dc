//! Measures the engine in process: `SENTPLAN_CORPORA=... cargo bench --bench engine [NAME]`. With a name, only that
//! measurement is made. docs/performance.md has the figures.
#![allow(clippy::unwrap_used)]

use std::path::PathBuf;
use std::process::Command;
use std::time::{Duration, Instant};

use sentplan_engine::{ExampleId, Learner, Need, Settings};
use sentplan_formats::Layout;
use sentplan_rules::{Grammar, Options};
use sentplan_tree::{Example, Kind, Tree};

/// As in the `sentplan` command.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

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

fn compiled(learner: &Learner) -> Grammar {
    Grammar::compile(&learner.publish()).unwrap()
}

fn trained(name: &str) -> (Learner, Grammar) {
    let mut learner = aligned(name, read(name));
    learner.train(None, |_| {});
    let grammar = compiled(&learner);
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
    let options = Options { guess: true, ..Options::default() };
    let time = |plan: &Example| timed(|| grammar.generate(&plan.plan, &plan.context, &options)).1;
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

fn sheets() {
    let languages = ["en-US", "en-GB", "en-GB", "en-US", "de-DE", "fr-FR"];
    for (name, language) in ["earnings", "bank", "cars", "basketball", "moebel", "recettes"].into_iter().zip(languages)
    {
        let (grammar, rows) = sheet(name, language);
        let rows = Vec::from_iter(rows.iter().cycle().take(20 * rows.len()).cloned());
        println!("{name}: a row {}", latency(&grammar, &rows));
    }
    let (grammar, rows) = sheet("cars", "en-GB");
    for length in [1000, 4000] {
        let mut row = rows.iter().find(|row| row.plan.children.iter().any(|it| it.kind == Kind::List)).unwrap().clone();
        let list = row.plan.children.iter_mut().find(|cell| cell.kind == Kind::List).unwrap();
        list.children = (0..length).map(|number| Tree::value(format!("extra {number}"))).collect();
        println!("A list of {length} items: {}", latency(&grammar, &vec![row; 9]));
    }
}

/// The grammar of a sheet of `examples/sheets`, and its test rows.
fn sheet(name: &str, language: &str) -> (Grammar, Vec<Example>) {
    let folder = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("examples/sheets").join(name);
    let content = std::fs::read_to_string(folder.join("train.csv")).unwrap();
    let fields = content.lines().next().unwrap().split(',').filter(|title| *title != "text" && !title.contains('.'));
    let (layout, mut settings) = (Layout::with_fields(fields), Settings::default());
    let rows = |file| layout.read_corpus(folder.join(file)).unwrap().records.into_iter().map(|record| record.example);
    settings.language = Some(language.to_owned());
    let mut learner = Learner::new(settings, Default::default()).unwrap();
    learner.add((0..).map(ExampleId).zip(rows("train.csv")).collect());
    learner.train(None, |_| {});
    (compiled(&learner), rows("test.csv").collect())
}

/// The median time to add one example and publish, as a server does it.
fn add(learner: &mut Learner) -> Duration {
    let examples: Vec<Example> = learner.examples().step_by(30).take(21).map(|(_, it)| it.clone()).collect();
    let (mut times, mut file) = (Vec::new(), learner.publish());
    let mut grammar = Grammar::compile(&file).unwrap();
    for (id, example) in (u64::from(u32::MAX)..).map(ExampleId).zip(examples) {
        let start = Instant::now();
        learner.add(vec![(id, example)]);
        let next = learner.draft_additions(&file, &[id]).publish(Need::Wanted);
        (grammar, file) = (grammar.compile_next(&file, &next).unwrap(), next);
        times.push(start.elapsed());
    }
    times.sort();
    times[times.len() / 2]
}

/// Trains on one example in `step` of the largest corpus.
fn large_model(step: usize, threads: usize) {
    let name = "webnlg-en/train.xml.gz";
    on_threads(threads, || {
        let start = Instant::now();
        let examples = read(name).into_iter().step_by(step).collect();
        let mut learner = aligned(name, examples);
        learner.start(None);
        let (aligning, mut last, mut epochs) = (start.elapsed(), 0.0, 0);
        learner.train(None, |progress| (last, epochs) = (progress.log_likelihood, epochs + 1));
        let epoch = (start.elapsed() - aligning) / epochs;
        compiled(&learner);
        println!(
            "{} texts of webnlg-en, threads {threads}: {:.1?}, {epochs} epochs of {epoch:.1?}, log-likelihood {last:.3}, \
             peak {}, an add {:.1?}",
            learner.examples().count(),
            start.elapsed(),
            peak_memory(),
            add(&mut learner)
        );
    });
}

fn growth() {
    let name = "webnlg-en/train-700.xml";
    let (examples, (_, grammar)) = (read(name), trained(name));
    let facts = examples.iter().map(|it| &it.plan.children[0].children).filter(|facts| facts.len() == 1).flatten();
    for count in [3, 30, 300] {
        let lists = (0..100).map(|first| facts.clone().cycle().skip(first).take(count).cloned().collect::<Vec<_>>());
        let groups = lists.clone().map(|facts| vec![Tree::group(facts)]);
        let time =
            |plans: Vec<_>| latency(&grammar, &Vec::from_iter(plans.into_iter().map(Tree::list).map(Example::new)));
        println!("{count} unordered facts: {}", time(groups.collect()));
        println!("{count} ordered facts: {}", time(lists.collect()));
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
    let (file, id) = (learner.publish(), ExampleId(u64::MAX));
    let add = || {
        learner
            .add(vec![(id, long)])
            .remove(0)
            .map(|()| learner.draft_additions(&file, &[id]).publish(Need::Wanted))
            .unwrap()
    };
    println!("Adding a text of 500 words: {:.1?}", timed(add).1);
}

fn main() {
    let all: [(&str, fn()); 6] = [
        ("sheets", sheets),
        ("long_run", long_run),
        ("small_models", small_models),
        ("growth", growth),
        ("tenth", || large_model(10, 1)),
        ("whole", || large_model(1, 2)),
    ];
    match std::env::args().skip(1).find(|argument| !argument.starts_with('-')) {
        Some(wanted) => all.iter().find(|(name, _)| *name == wanted).expect("no measurement has that name").1(),
        // Peak memory only grows, so each measurement gets a process of its own.
        None => all.iter().for_each(|(name, _)| {
            assert!(Command::new(std::env::current_exe().unwrap()).arg(name).status().unwrap().success());
        }),
    }
}
