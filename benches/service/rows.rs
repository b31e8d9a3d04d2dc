//! How fast rows are said: from a CSV file by the command, and by column over gRPC.

use std::fs::{self, File};
use std::path::Path;
use std::time::Instant;

use futures_util::future::join_all;
use sentplan::proto::{GenerateOptions, GenerateTableRequest, TableColumn};

use crate::support::Folder;

const ROWS: usize = 1_000_000;
const ROWS_IN_A_CALL: usize = 10_000;
const CALLERS: usize = 2;
const COLUMNS: [&str; 8] =
    ["company", "business", "quarter", "revenue", "revenue_change", "eps", "eps_expected", "guidance"];

/// A row for the earnings sheet. No two are alike.
fn row(number: usize) -> [String; 8] {
    let spread = |range: usize, stride: usize| number * stride % range;
    let cents = 20 + spread(470, 131);
    [
        format!("Firm {number}"),
        ["software maker", "grocery wholesaler", "airline"][number % 3].to_owned(),
        (1 + number % 4).to_string(),
        (50_000_000 + 1000 * spread(9_000_000, 7919)).to_string(),
        format!("{:.1}", spread(701, 37) as f64 / 10.0 - 35.0),
        format!("{:.2}", cents as f64 / 100.0),
        format!("{:.2}", (cents + spread(31, 7) - 15) as f64 / 100.0),
        ["raised", "kept", "cut", "", ""][number % 5].to_owned(),
    ]
}

/// The processor time of the children that have ended, in seconds. Linux counts it in hundredths.
fn processor_time_of_children() -> f64 {
    let status = fs::read_to_string("/proc/self/stat").unwrap_or_default();
    let times = status.rsplit(')').next().unwrap_or_default().split_whitespace().skip(13).take(2);
    times.map(|ticks| ticks.parse::<f64>().unwrap() / 100.0).sum()
}

pub async fn measure() {
    println!("earnings, {ROWS} rows");
    let folder = Folder::with(&[]);
    let sheet = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/sheets/earnings/train.csv");
    assert!(folder.command("train --language en-US --out m.model").arg(sheet).output().unwrap().status.success());
    let lines = (0..ROWS).map(|number| row(number).join(",") + "\n");
    fs::write(folder.path("rows.csv"), COLUMNS.join(",") + "\n" + &String::from_iter(lines)).unwrap();

    for form in ["text", "csv"] {
        let mut command = folder.command(&format!("generate m.model rows.csv --output {form}"));
        command.stdout(File::create(folder.path("out")).unwrap()).stderr(File::create(folder.path("notes")).unwrap());
        let (started, before) = (Instant::now(), processor_time_of_children());
        command.status().unwrap();
        let (time, each) = (started.elapsed(), (processor_time_of_children() - before) * 1e6 / ROWS as f64);
        let notes = folder.text("notes").lines().count();
        println!("  CSV to {form}: {time:.2?}, {each:.2} µs of processor time a row, {notes} lines of notes");
    }

    let server = folder.serve("--models-dir .");
    let request = |call: usize| {
        let rows = Vec::from_iter((0..ROWS_IN_A_CALL).map(|number| row(call * ROWS_IN_A_CALL + number)));
        let column = |(index, name): (usize, &str)| TableColumn {
            name: name.to_owned(),
            cells: rows.iter().map(|row| row[index].clone()).collect(),
            ..Default::default()
        };
        let columns = COLUMNS.into_iter().enumerate().map(column).collect();
        GenerateTableRequest {
            model: "m".into(),
            columns,
            options: Some(GenerateOptions::default()),
            ..Default::default()
        }
    };
    let calls = ROWS / ROWS_IN_A_CALL;
    let shares = Vec::from_iter((0..CALLERS).map(|it| Vec::from_iter((it..calls).step_by(CALLERS).map(request))));
    let caller = async |requests: Vec<GenerateTableRequest>| {
        let (mut client, mut failures) = (server.client(), 0);
        for request in requests {
            failures += client.generate_table(request).await.unwrap().into_inner().errors.len();
        }
        failures
    };
    let started = Instant::now();
    let failures: usize = join_all(shares.into_iter().map(caller)).await.into_iter().sum();
    let rate = ROWS as f64 / started.elapsed().as_secs_f64();
    println!("  GenerateTable, {ROWS_IN_A_CALL} in a call: {rate:.0} rows a second, {failures} refused");
}
