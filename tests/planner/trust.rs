//! What the commands and the service tell of a text's trust, and of what goes unsaid.

use sentplan::proto::{self, GenerateOptions, Trust};
use serde_json::{Value, json};
use tonic::Code;

use crate::commands::here_and_on_a_server;
use crate::support::*;

/// No text says `code`. The last has a year that its row lacks.
const SHEET: &str = "place,dollars,code,text
Komodo,2900,k7,\"Komodo costs 2,900 dollars.\"
Zoë,1400,z2,\"Zoë costs 1,400 dollars.\"
Lark,5100,l9,\"Lark costs 5,100 dollars.\"
Fig,3700,f4,\"Fig costs 3,700 dollars.\"
Oak,6200,o5,\"Oak costs 6,200 dollars.\"
Dojo,8800,d1,\"Dojo costs 8,800 dollars. It opened in 1987.\"
";

fn json_of(folder: &Folder, command: &str) -> Value {
    serde_json::from_str(&folder.succeed(command)).unwrap()
}

#[test]
fn a_text_with_too_little_trust_is_warned_of_or_refused() {
    here_and_on_a_server(|folder, flags| {
        folder.write(&[("two.txt", &format!("{UNSEEN_PLAN}\nheight(place=Azuri, metres=12)\n"))]);
        folder.succeed(&format!("train prices.csv --out m {flags}"));
        let output =
            &json_of(folder, &format!("generate m one.txt --output json --trust attested {flags}"))["outputs"][0];
        assert_eq!((&output["trust"], &output["reasons"]), (&json!("attested"), &json!([])));
        assert!(output["doubt"].as_f64().unwrap() < 0.1, "{output}");
        assert_has(&folder.succeed(&format!("generate m one.txt --output csv {flags}")), &["dollars.,attested,0.0"]);
        assert_has(&folder.succeed(&format!("explain m one.txt {flags}")), &["Trust: attested. Doubt: 0.0"]);

        let ran = folder.run(&format!("generate m two.txt --guess {flags}"));
        assert!(ran.succeeded && !ran.err.contains("two.txt:1"), "{}", ran.err);
        assert_has(&ran.err, &["two.txt:2: warning: the text is spliced", "guessed from its spelling"]);
        for (demand, reason) in [("--max-doubt 0.1", "which is above 0.1"), ("--trust recombined", "two.txt:2:")] {
            let ran = folder.run(&format!("generate m two.txt --guess {demand} {flags}"));
            assert_eq!((ran.succeeded, ran.out), (false, format!("{UNSEEN_TEXT}\n\n")));
            assert_has(&ran.err, &["two.txt:2: ", reason, "1 of 2 plans failed"]);
        }
        folder.fail(&format!("generate m one.txt --trust approved {flags}"), &["one.txt:1: ", "no approved wordings"]);
        folder.fail(&format!("generate m one.txt --max-doubt 1.5 {flags}"), &["from 0 to 1"]);
    });
}

#[tokio::test]
async fn the_service_checks_trust_and_doubt_and_names_what_it_refuses() {
    let server = Server::start("");
    let model = server.model("m");
    model.create().await.unwrap();
    model.add(prices(), "").await.unwrap();
    let say = async |notation, trust, max_doubt| {
        model.generate(plan(notation), GenerateOptions { trust, max_doubt, ..Default::default() }).await
    };
    assert_eq!(say(UNSEEN_PLAN, 0, None).await.unwrap().outputs[0].trust(), Trust::Attested);
    assert_refused(say(UNSEEN_PLAN, Trust::Approved.into(), None).await, Code::InvalidArgument, "WITHHELD");
    for (trust, max_doubt) in [(9, None), (0, Some(-0.1)), (0, Some(1.1)), (0, Some(f64::NAN))] {
        assert_refused(say(UNSEEN_PLAN, trust, max_doubt).await, Code::InvalidArgument, "INVALID_ARGUMENT");
    }
    let error = proto::Error::from(&say("price(place=Azuri, dollars=tbc)", 0, None).await.unwrap_err());
    assert_eq!(
        (&*error.reason, &*error.metadata["label"], &*error.metadata["value"]),
        ("INVALID_VALUE", "dollars", "tbc")
    );
}

#[test]
fn what_goes_unsaid_is_reported_once_unless_it_was_declared() {
    here_and_on_a_server(|folder, flags| {
        let many = "place,dollars,code\nA,1100,a\nB,1200,b\nC,1300,\nD,1500,d\nE,1600,e\nF,1700,f\n";
        folder.write(&[
            ("sheet.csv", SHEET),
            ("many.csv", many),
            ("few.csv", "place,dollars,code\nA,1100,x\nB,1200,x\n"),
        ]);
        let train = format!("train sheet.csv --fields place,dollars,code {flags}");
        let ran = folder.run(&format!("{train} --out m"));
        assert_has(&ran.out, &["dollars: copied, 1 written form", "never said: code", "Left out: 1 sentence"]);
        assert_has(&ran.err, &["warning: no text says \"code\""]);
        let warnings = |arguments| {
            let ran = folder.run(&format!("generate {arguments} {flags}"));
            assert!(ran.succeeded, "{}", ran.err);
            ran.err
        };
        let unsaid = "is left unsaid, as in the examples, in";
        assert_eq!(
            warnings("m many.csv"),
            format!("warning: code {unsaid} 5 rows: many.csv:2, many.csv:3, many.csv:5, ...\n")
        );
        assert_eq!(warnings("m few.csv"), format!("warning: code=\"x\" {unsaid} 2 rows: few.csv:2, few.csv:3\n"));
        folder.succeed(&format!("{train} --out declared --silent code"));
        assert_eq!(warnings("declared many.csv"), "");
    });
}

#[test]
fn check_fails_if_a_column_is_silent_while_sentences_are_left_out() {
    let (folder, server) = (Folder::with(&[("sheet.csv", SHEET)]), Server::start(""));
    let check = "check sheet.csv --fields place,dollars,code";
    let (here, there) = (folder.run(check), folder.run(&format!("{check} --server {}", server.address)));
    assert_eq!((here.succeeded, &here.out, &here.err), (there.succeeded, &there.out, &there.err));
    assert!(!here.succeeded);
    assert_has(&here.out, &["dollars:\n  written", "sheet.csv:7: nothing in the plan explains \"1987\" in: It opened"]);
    assert_has(&here.err, &["warning: no text says \"code\"", "error: no text is found to say \"code\""]);
    let declared = folder.run(&format!("{check} --silent code"));
    assert!(declared.succeeded && declared.err.is_empty(), "{}", declared.err);
}

#[test]
fn evaluation_counts_values_said_and_outputs_by_trust() {
    here_and_on_a_server(|folder, flags| {
        folder.succeed(&format!("train prices.csv --out m {flags}"));
        let scores = json_of(folder, &format!("evaluate m test.csv --json {flags}"));
        assert_eq!([&scores["said_count"], &scores["unexplained_count"]], [2, 0]);
        assert_eq!(scores["trusts"], json!({"attested": 1}));
        let without_texts = json_of(folder, &format!("evaluate m test.csv --json --skip-texts {flags}"));
        assert!(without_texts["said_count"] == 2 && without_texts["unexplained_count"].is_null(), "{without_texts}");
    });
}
