//! Processes, calls and examples for the tests and the benchmark of the service.

mod calls;
mod process;

use std::time::{Duration, Instant};

use sentplan::proto::{self, plan::Form};
use tonic::{Code, Status};

pub use self::calls::{Client, Model, connect};
pub use self::process::{Folder, Process, Server, command};

pub fn plan(notation: &str) -> Option<proto::Plan> {
    Some(proto::Plan { form: Some(Form::Notation(notation.to_owned())) })
}

pub fn example(notation: &str, text: &str) -> proto::Example {
    proto::Example { plan: plan(notation), text: Some(text.to_owned()), ..Default::default() }
}

pub fn price(place: &str, dollars: usize) -> proto::Example {
    example(&format!("price(place={place}, dollars={dollars})"), &format!("{place} costs {dollars} dollars."))
}

pub fn prices() -> Vec<proto::Example> {
    vec![price("Komodo", 29), price("Zoë", 14), price("Lark", 51), price("Fig", 37)]
}

/// An example with labels that [`prices`] lack.
pub fn greeting() -> proto::Example {
    example("greet(name=Ada)", "Hello there, Ada.")
}

pub const PRICES_CSV: &str = r#"plan,text
"price(place=Komodo, dollars=29)",Komodo costs 29 dollars.
"price(place=Zoë, dollars=14)",Zoë costs 14 dollars.
"price(place=Lark, dollars=51)",Lark costs 51 dollars.
"price(place=Fig, dollars=37)",Fig costs 37 dollars.
"#;
pub const PRICES_SHEET: &str = "place,dollars,text
Komodo,29,Komodo costs 29 dollars.
Zoë,14,Zoë costs 14 dollars.
Lark,51,Lark costs 51 dollars.
Fig,37,Fig costs 37 dollars.
";
/// New rows for [`PRICES_SHEET`]. The first has [`UNSEEN_TEXT`].
pub const ROWS: &str = "place,dollars\nAzuri,18\nYew,45\n";
pub const UNSEEN_PLAN: &str = "price(place=Azuri, dollars=18)";
pub const UNSEEN_TEXT: &str = "Azuri costs 18 dollars.";

#[track_caller]
pub fn assert_has(printed: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(printed.contains(part), "no {part:?} in:\n{printed}"));
}

/// The code and the reason that a call failed with.
#[track_caller]
pub fn refusal<T>(outcome: Result<T, Status>) -> (Code, String) {
    let status = outcome.err().expect("the call succeeded");
    (status.code(), proto::Error::from(&status).reason)
}

#[track_caller]
pub fn assert_refused<T>(outcome: Result<T, Status>, code: Code, reason: &str) {
    assert_eq!(refusal(outcome), (code, reason.to_owned()));
}

/// Waits for something that must come about. The limit only turns a hang into a failure.
pub async fn eventually(what: &str, mut holds: impl AsyncFnMut() -> bool) {
    let started = Instant::now();
    while !holds().await {
        assert!(started.elapsed() < Duration::from_secs(120), "never came about: {what}");
        tokio::time::sleep(Duration::from_millis(10)).await;
    }
}
