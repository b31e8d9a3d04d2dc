//! Models of spreadsheets: stored fields, rows as plans, and CSV as output.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use sentplan::proto::{self, plan::Form};
use tonic::Code;

use crate::commands::here_and_on_a_server;
use crate::support::*;

const SHEET: &str = "id,Place,dollars,text
1,Komodo,29,Komodo costs 29 dollars.
2,Zoë,14,Zoë costs 14 dollars.
3,Lark,51,Lark costs 51 dollars.
4,Fig,37,Fig costs 37 dollars.
";

fn train(folder: &Folder, flags: &str, files: &[(&str, &str)]) {
    for (name, content) in [("sheet.csv", SHEET)].iter().chain(files) {
        std::fs::write(folder.path(name), content).unwrap();
    }
    folder.succeed(&format!("train sheet.csv --fields Place,dollars --out m --epochs 2 {flags}"));
}

#[test]
fn a_model_remembers_its_fields_and_still_takes_plans() {
    here_and_on_a_server(|folder, flags| {
        let rows = "dollars,place,text\n18,Azuri,Azuri costs 18 dollars.\n";
        train(folder, flags, &[("rows.csv", rows), ("plan.txt", "place=Azuri, dollars=18")]);
        for (command, expected) in [
            ("check sheet.csv --fields place,dollars", "of which 4 can be used"),
            ("models show m", "Fields: place,dollars"),
            ("generate m rows.csv", UNSEEN_TEXT),
            ("generate m plan.txt", UNSEEN_TEXT),
            ("explain m rows.csv", UNSEEN_TEXT),
            ("evaluate m rows.csv", "1 of 1"),
            ("gaps m rows.csv", "Of 1 plan, 0 cannot"),
            ("preview m rows.csv --against m", "0 of 1 plan"),
            ("add m rows.csv", "m has 5 examples"),
            ("generate m rows.csv", UNSEEN_TEXT),
        ] {
            let printed = folder.succeed(&format!("{command} {flags}"));
            assert!(printed.contains(expected), "{command}: {printed}");
        }
        folder.fail(&format!("generate m rows.csv --fields place,stars {flags}"), &["no column `stars`"]);
    });
}

#[test]
fn csv_output_has_a_safe_row_for_every_row_of_the_input() {
    here_and_on_a_server(|folder, flags| {
        let rows = "Text;input_text;place;dollars\n-34.5;;Noé;18\n;x;[a(];18\n@a;;=A1;18\n";
        train(folder, flags, &[("rows.csv", rows)]);
        let ran = folder.run(&format!("generate m rows.csv --output csv {flags}"));
        let lines: Vec<_> = ran.out.split_terminator("\r\n").collect();
        assert_eq!(lines.len(), 4, "{}", ran.out);
        assert_eq!(lines[0], "\u{feff}input_input_Text,input_text,place,dollars,text,trust,doubt,error");
        assert!(lines[1].starts_with("-34.5,,Noé,18,Noé costs 18 dollars.,") && lines[1].ends_with(','), "{}", ran.out);
        assert!(lines[2].starts_with(",x,[a(],18,,,,\"rows.csv:3:7: in `place`"), "{}", ran.out);
        assert!(lines[3].starts_with("'@a,,'=A1,18,'=A1 costs 18 dollars.,"), "{}", ran.out);
        assert!(!ran.succeeded && ran.err.contains("1 of 3 plans failed"), "{}", ran.err);
    });
}

#[test]
fn each_line_is_answered_while_the_input_stays_open() {
    here_and_on_a_server(|folder, flags| {
        train(folder, flags, &[]);
        for lines in [["place=Azuri, dollars=18", "dollars=18, place=Azuri"], ["place,dollars\nAzuri,18", "Azuri,18"]] {
            let mut command = folder.command(&format!("generate m - {flags}"));
            let mut process = Process(command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap());
            let (mut input, output) = (process.0.stdin.take().unwrap(), process.0.stdout.take().unwrap());
            let (sender, answers) = std::sync::mpsc::channel();
            std::thread::spawn(move || BufReader::new(output).lines().try_for_each(|line| sender.send(line.unwrap())));
            for line in lines {
                writeln!(input, "{line}").unwrap();
                // The limit only turns a hang into a failure.
                assert_eq!(answers.recv_timeout(std::time::Duration::from_secs(120)).unwrap(), UNSEEN_TEXT);
            }
            drop(input);
            assert!(process.0.wait().unwrap().success());
        }
    });
}

#[test]
fn no_output_has_a_raw_line_separator_or_control_character() {
    let (folder, odd) = (Folder::with(&[]), "A\u{9b}z\u{85}u\u{2028}r\u{2029}i");
    train(&folder, "", &[("odd.csv", &format!("place,dollars,text\n{odd},18,Other words.\n"))]);
    let generate = ["text", "lf", "json"].map(|form| format!("generate m odd.csv --output {form}"));
    let others = ["explain m odd.csv", "explain m odd.csv --json", "evaluate m odd.csv", "evaluate m odd.csv --json"];
    for command in generate.iter().map(String::as_str).chain(others) {
        let printed = folder.succeed(command);
        assert!(!printed.contains(['\u{9b}', '\u{85}', '\u{2028}', '\u{2029}']), "{command}: {printed:?}");
    }
    let line: serde_json::Value = serde_json::from_str(&folder.succeed(&generate[2])).unwrap();
    assert_eq!(line["outputs"][0]["values"][0]["value"], odd);
}

fn row(cells: &[(&str, &str)]) -> Option<proto::Plan> {
    let cells = cells.iter().map(|(name, cell)| (name.to_string(), cell.to_string())).collect();
    Some(proto::Plan { form: Some(Form::Row(proto::Row { cells, ..Default::default() })) })
}

#[tokio::test]
async fn rows_are_examples_and_plans_over_grpc() {
    let server = Server::start("");
    let model = server.model("m");
    let set_fields = async |fields: &[&str]| {
        let settings =
            proto::Settings { fields: fields.iter().map(ToString::to_string).collect(), ..Default::default() };
        let request = proto::UpdateModelRequest { model: "m".into(), settings: Some(settings) };
        model.client().update_model(request).await.unwrap().into_inner().model.unwrap().settings.unwrap().fields
    };
    model.create().await.unwrap();
    assert_eq!(set_fields(&["Place ", "dollars", "stars"]).await, ["place", "dollars", "stars"]);
    assert_eq!(set_fields(&[]).await.len(), 3);

    let example = |line: &str| {
        let cells = Vec::from_iter(["id", "Place", "dollars", "text"].into_iter().zip(line.split(',')));
        proto::Example { plan: row(&cells), ..Default::default() }
    };
    model.add(SHEET.lines().skip(1).map(example).collect(), "").await.unwrap();
    let first = model.examples().await.remove(0);
    assert_eq!((&first.plan, first.text()), (&plan("place=Komodo, dollars=29"), "Komodo costs 29 dollars."));
    assert_eq!(first.metadata["id"], "1");

    let say = async |cells| model.generate(row(cells), Default::default()).await;
    let said = say(&[("place", "Azuri"), ("dollars", "18"), ("stars", " "), ("id", "9")]).await;
    assert_eq!(said.unwrap().outputs[0].text(), UNSEEN_TEXT);
    assert_refused(say(&[("id", "9")]).await, Code::InvalidArgument, "INVALID_PLAN");

    assert!(set_fields(&[""]).await.is_empty());
    assert_eq!(say(&[("place", "Azuri"), ("dollars", "18")]).await.unwrap().outputs[0].text(), UNSEEN_TEXT);
    assert_refused(say(&[("place", "Azuri"), ("id", "9")]).await, Code::InvalidArgument, "UNKNOWN_LABEL");
}
