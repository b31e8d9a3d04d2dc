//! How fast a server starts, how many calls it answers, and how much memory it holds.

use std::path::Path;
use std::time::{Duration, Instant};

use futures_util::future::join_all;
use sentplan::proto::{BatchGenerateRequest, Example, GenerateInput, GenerateOptions, GenerateRequest, OutputForm};

use crate::support::{Folder, Model, Server};
use crate::{read, spread};

const CALLERS: usize = 4;
const BATCH: usize = 100;
const MODELS: usize = 100;
/// Memory is reported after each period of calls and changes. A deletion learns the model again whole.
const PERIODS: usize = 3;
const CALLS_A_PERIOD: usize = 20_000;
const CHANGES_A_PERIOD: usize = 3;

fn resident_memory(server: &Server) -> String {
    let status = std::fs::read_to_string(format!("/proc/{}/status", server.process.0.id())).unwrap_or_default();
    status.lines().find_map(|line| line.strip_prefix("VmRSS:")).unwrap_or("unknown").trim().to_owned()
}

async fn logical_form(model: &Model, example: &Example) -> Duration {
    let options = GenerateOptions { form: OutputForm::LogicalForm.into(), ..Default::default() };
    let (plan, context) = (example.plan.clone(), example.context.clone());
    let request = GenerateRequest { model: model.name.clone(), plan, context, options: Some(options) };
    let started = Instant::now();
    model.client().generate(request).await.unwrap();
    started.elapsed()
}

/// Each caller has its own connection, and waits for an answer before it asks again.
async fn throughput(server: &Server, plans: &[Example]) {
    let caller = async |first: usize| {
        let (model, mut times) = (server.model("m0"), Vec::new());
        for example in plans.iter().cycle().skip(first).take(CALLS_A_PERIOD / CALLERS) {
            times.push(logical_form(&model, example).await);
        }
        times
    };
    let started = Instant::now();
    let times = join_all((0..CALLERS).map(|caller| caller * plans.len() / CALLERS).map(caller)).await.concat();
    let rate = times.len() as f64 / started.elapsed().as_secs_f64();
    println!("  {CALLERS} callers: {rate:.0} plans a second, {}", spread(times));
}

/// The same callers, with a batch in each call.
async fn batch_throughput(server: &Server, plans: &[Example]) {
    let input = |example: &Example| GenerateInput { plan: example.plan.clone(), context: example.context.clone() };
    let options = GenerateOptions { form: OutputForm::LogicalForm.into(), ..Default::default() };
    let inputs = plans.iter().cycle().take(BATCH).map(input).collect();
    let request = BatchGenerateRequest { model: "m0".into(), inputs, options: Some(options), ..Default::default() };
    let caller = async |_| {
        let mut client = server.client();
        for _ in 0..CALLS_A_PERIOD / CALLERS / BATCH {
            let results = client.batch_generate(request.clone()).await.unwrap().into_inner().results;
            assert!(results.iter().all(|result| result.error.is_none()));
        }
    };
    let started = Instant::now();
    join_all((0..CALLERS).map(caller)).await;
    println!("  In batches of {BATCH}: {:.0} plans a second", CALLS_A_PERIOD as f64 / started.elapsed().as_secs_f64());
}

async fn add_and_delete(model: &Model, example: &Example) {
    model.remove(model.add(vec![example.clone()], "").await.unwrap()).await.unwrap();
}

pub async fn measure(corpus: &Path) {
    println!("methodius");
    let folder = Folder::with(&[]);
    std::fs::create_dir(folder.path("models")).unwrap();
    let mut train = folder.command("train --out models/m0.model");
    train.arg(corpus.join("train-700.xml")).arg("--entities").arg(corpus.join("entities.tsv"));
    assert!(train.output().unwrap().status.success());
    let import = |server: &Server, name: &str| {
        folder.succeed(&format!("models import {name} models/m0.model --server {}", server.address));
    };

    let mut server = folder.serve("--data-dir data");
    import(&server, "m0");
    let dev = read(&server, &corpus.join("dev.xml")).await;
    server.shut_down().await;
    for flags in ["--models-dir models", "--data-dir data"] {
        let mut times = Vec::new();
        for _ in 0..9 {
            let started = Instant::now();
            let mut server = folder.serve(flags);
            logical_form(&server.model("m0"), &dev[0]).await;
            times.push(started.elapsed());
            server.shut_down().await;
        }
        println!("  Start-up to first answer, {flags}: {}", spread(times));
    }

    let server = folder.serve("--data-dir data");
    batch_throughput(&server, &dev).await;
    for period in 1..=PERIODS {
        throughput(&server, &dev).await;
        for example in dev.iter().cycle().take(CHANGES_A_PERIOD) {
            add_and_delete(&server.model("m0"), example).await;
        }
        let (calls, changes) = (period * CALLS_A_PERIOD, period * CHANGES_A_PERIOD);
        println!("  After {calls} calls and {changes} rounds of adding and deleting: {}", resident_memory(&server));
    }

    (1..MODELS).for_each(|model| import(&server, &format!("m{model}")));
    let models: Vec<Model> = (0..MODELS).map(|model| server.model(&format!("m{model}"))).collect();
    for model in &models {
        logical_form(model, &dev[0]).await;
    }
    println!("  {MODELS} models that have answered: {}", resident_memory(&server));
    for model in &models {
        model.add(vec![dev[0].clone()], "").await.unwrap();
    }
    println!("  {MODELS} models that have also learned: {}", resident_memory(&server));
}
