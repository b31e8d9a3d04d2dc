//! Rule files: written from a model, applied to one, checked, and used in the place of one.

use sentplan::proto::{self, preview_request::After, *};
use tonic::{Code, Status};

use crate::commands::here_and_on_a_server;
use crate::support::{Model, *};

const RULES: &str = r#"# Prices, as the desk words them.
[columns]
place = { kind = "text" }
dollars = { kind = "number" }

[rules]
Text = ["{place} {Asks} {dollars} dollars."]
Asks = [
  { say = "asks only", when = "dollars < 20" },
  { say = "asks", when = "20 <= dollars < 100" },
]
"#;
const SAID: &str = "Azuri asks only 18 dollars.\nYew asks 45 dollars.\n";

fn misspelt() -> String {
    RULES.replace("\"dollars < 20", "\"dolars < 20")
}

fn write_files(folder: &Folder) {
    folder.write(&[("sheet.csv", PRICES_SHEET), ("rows.csv", ROWS), ("r.toml", RULES), ("bad.toml", &misspelt())]);
}

#[test]
fn a_rule_file_serves_wherever_a_model_is_only_read() {
    let folder = Folder::with(&[("wide.csv", "Note,Dollars,Place\n#N/A,18,Azuri\n"), ("narrow.csv", "place\nYew\n")]);
    write_files(&folder);
    assert_eq!(folder.succeed("generate r.toml rows.csv --trust approved"), SAID);
    assert_eq!(folder.succeed("generate r.toml wide.csv"), "Azuri asks only 18 dollars.\n");
    folder.fail("generate r.toml narrow.csv", &["no column `dollars`"]);
    assert_has(&folder.succeed("explain r.toml rows.csv"), &["“asks only”", "line 9", "Trust: approved"]);
    assert_has(&folder.succeed("rules r.toml --words only"), &["asks only"]);
    assert_has(&folder.succeed("evaluate r.toml sheet.csv"), &["4 of 4"]);
    assert_has(&folder.succeed("gaps r.toml rows.csv"), &["0 cannot be said"]);

    folder.fail("generate bad.toml rows.csv", &["bad.toml:9: ", "\"dolars\"", "\"dollars\"", "has 1 fault"]);
    for change in ["add r.toml sheet.csv", "correct r.toml --ban-phrase cheap", "train --resume r.toml"] {
        folder.fail(change, &["r.toml is a rule file"]);
    }
    assert_eq!(folder.read("r.toml"), RULES.as_bytes());
}

#[test]
fn a_sheet_may_lack_a_column_that_the_context_gives() {
    let rules = RULES.replace("[rules]", "user = { kind = 'text', omit = true }\n[rules]");
    let rules = rules.replace("dollars < 20", "user == 'child'");
    let folder = Folder::with(&[("r.toml", &rules), ("rows.csv", "place,dollars\nYew,45\n")]);
    folder.write(&[("own.csv", "place,dollars,user\nYew,45,adult\n")]);
    assert_eq!(folder.succeed("generate r.toml rows.csv --context user=child"), "Yew asks only 45 dollars.\n");
    assert_eq!(folder.succeed("generate r.toml own.csv --context user=child"), "Yew asks 45 dollars.\n");
    folder.fail("generate r.toml rows.csv", &["no column `user`"]);
}

#[test]
fn an_exported_file_says_what_the_model_does_and_approves_nothing_until_it_is_applied() {
    here_and_on_a_server(|folder, flags| {
        let run = |command: &str| folder.succeed(&format!("{command} {flags}"));
        write_files(folder);
        run("train sheet.csv --out m");
        run("rules m --out m.toml");
        assert_eq!(folder.succeed("generate m.toml rows.csv --output csv"), run("generate m rows.csv --output csv"));
        folder.fail("generate m.toml rows.csv --trust approved", &["2 of 2 plans failed"]);

        let edited = format!("# Mine.\n{}", folder.text("m.toml").replace("costs", "wants"));
        folder.write(&[("m.toml", &edited)]);
        assert_has(
            &run("preview m rows.csv --rules m.toml"),
            &["+ Yew wants 45 dollars.", "2 of 2 plans would change"],
        );
        folder.fail(&format!("rules m --apply bad.toml {flags}"), &["bad.toml:9: "]);
        run("correct m --ban-phrase cheap");
        assert_has(&run("rules m --apply m.toml"), &["Undid correction 1, which the file lacks: ban “cheap”"]);
        run("add m sheet.csv");
        assert_eq!(run("generate m rows.csv --trust approved"), "Azuri wants 18 dollars.\nYew wants 45 dollars.\n");
    });
}

#[test]
fn writing_over_a_rule_file_keeps_its_edits_and_spares_any_other_file() {
    let folder = Folder::with(&[]);
    write_files(&folder);
    folder.succeed("train sheet.csv --out m");
    folder.succeed("rules m --out r.toml");
    assert_has(&folder.text("r.toml"), &["# Prices, as the desk words them.", "asks only", "costs"]);
    assert_has(&folder.succeed("rules m --out r.toml"), &["has all the rules"]);
    for other in ["rows.csv", "m", "bad.toml"] {
        let before = folder.read(other);
        folder.fail(&format!("rules m --out {other}"), &["exists, and is left as it is"]);
        assert_eq!(folder.read(other), before);
    }
}

#[test]
fn check_names_faults_by_line_and_the_rows_that_a_file_gets_wrong() {
    here_and_on_a_server(|folder, flags| {
        write_files(folder);
        let texts = "place,dollars,text\nOak,7,Oak asks only 7 dollars.\nElm,30,Elm asks 31 dollars.\nAsh,250,\n";
        folder.write(&[("texts.csv", texts)]);
        assert_eq!(folder.succeed(&format!("check --rules r.toml {flags}")), "r.toml has no faults.\n");
        assert_has(&folder.succeed(&format!("check --rules r.toml rows.csv {flags}")), &["says 2 of 2 rows"]);
        folder.fail(&format!("check --rules bad.toml rows.csv {flags}"), &["bad.toml:9: ", "\"dolars\""]);

        let ran = folder.run(&format!("check --rules r.toml texts.csv {flags}"));
        assert_has(&ran.out, &["Cannot be said: 1 row\n  texts.csv:4: ", "examples: 1 row\n  texts.csv:3: ", "30"]);
        assert!(!ran.succeeded && ran.err.contains("2 rows would not be said rightly"), "{}", ran.err);
    });
}

#[test]
fn training_starts_from_a_file_and_learns_what_it_lacks() {
    here_and_on_a_server(|folder, flags| {
        write_files(folder);
        folder.write(&[("dear.csv", "place,dollars\nAzuri,18\nAsh,250\n")]);
        folder.fail(&format!("train sheet.csv --rules bad.toml --out m {flags}"), &["bad.toml:9: "]);
        folder.succeed(&format!("train sheet.csv --rules r.toml --out m {flags}"));
        let said = folder.succeed(&format!("generate m dear.csv {flags}"));
        assert_eq!(said, "Azuri asks only 18 dollars.\nAsh costs 250 dollars.\n");
    });
}

#[test]
fn training_again_from_an_edited_file_drops_what_was_edited_out_and_keeps_corrections() {
    let folder = Folder::with(&[]);
    write_files(&folder);
    folder.succeed("train sheet.csv --rules r.toml --out m");
    folder.succeed("correct m --ban-phrase bargain");
    folder.write(&[("r.toml", &RULES.replace("asks only", "asks just"))]);
    folder.succeed("train sheet.csv --rules r.toml --out m");
    assert_eq!(folder.succeed("generate m rows.csv"), SAID.replace("only", "just"));
    let rules = folder.succeed("rules m --out -");
    assert!(rules.contains("bargain") && !rules.contains("asks only"), "{rules}");
}

#[tokio::test]
async fn a_server_and_a_replica_serve_a_rule_file() {
    let folder = Folder::with(&[]);
    write_files(&folder);
    let (replica, mut server) = (folder.serve("--models-dir . --poll-seconds 0.02"), folder.serve(""));
    let import = async |text: &str| {
        let request = ImportModelRequest { model: "r".into(), chunk: text.into(), ..Default::default() };
        server.client().import_model(tokio_stream::once(request)).await
    };
    assert_refused(import(&misspelt()).await, Code::InvalidArgument, "INVALID_RULES");
    assert_refused(import(ROWS).await, Code::InvalidArgument, "INVALID_MODEL_FILE");
    import(RULES).await.unwrap();
    server.shut_down().await;
    for server in [&folder.serve(""), &replica] {
        assert_eq!(folder.succeed(&format!("generate r rows.csv --trust approved --server {}", server.address)), SAID);
    }

    assert!(replica.model("bad").get().await.unwrap().error.unwrap().message.contains("line 9"));
    folder.write(&[("r.toml", &RULES.replace("asks only", "asks no more than"))]);
    let is_edited = async || replica.model("r").say("place=Oak, dollars=7").await.unwrap().contains("no more than");
    eventually("the edit is served", is_edited).await;
}

async fn apply(model: &Model, text: &str, expected_revision: i64) -> Result<ApplyRuleFileResponse, Status> {
    let request = ApplyRuleFileRequest { model: model.name.clone(), rule_file: text.into(), expected_revision };
    Ok(model.client().apply_rule_file(request).await?.into_inner())
}

#[tokio::test]
async fn a_draft_is_tried_without_being_stored_and_each_word_leads_to_its_line() {
    let (folder, server) = (Folder::with(&[]), Server::start(""));
    write_files(&folder);
    folder.succeed(&format!("train sheet.csv --out m --server {}", server.address));
    let (model, mut client, row) = (server.model("m"), server.client(), "place=Azuri, dollars=18");
    let (name, draft) = (|| "m".to_owned(), || Some(RULES.to_owned()));
    let inputs = vec![GenerateInput { plan: plan(row), ..Default::default() }];

    let batch = BatchGenerateRequest { model: name(), inputs: inputs.clone(), options: None, draft_rule_file: draft() };
    let said = client.batch_generate(batch.clone()).await.unwrap().into_inner();
    assert_eq!(said.results[0].outputs[0].text(), "Azuri asks only 18 dollars.");
    let refused = client.batch_generate(BatchGenerateRequest { draft_rule_file: Some(misspelt()), ..batch }).await;
    let error = proto::Error::from(&refused.unwrap_err());
    assert_eq!((&*error.reason, &*error.metadata["line"]), ("INVALID_RULES", "9"));
    let preview = PreviewRequest { model: name(), after: draft().map(After::DraftRuleFile), inputs, options: None };
    assert_eq!(client.preview(preview).await.unwrap().into_inner().changes.len(), 1);
    assert_eq!(model.say(row).await.unwrap(), UNSEEN_TEXT);

    let request = GetRuleFileRequest { model: name(), ..Default::default() };
    let whole = client.get_rule_file(request.clone()).await.unwrap().into_inner();
    for (draft_rule_file, file, word) in [(draft(), RULES, "asks only"), (None, &whole.rule_file, "costs")] {
        let request = ExplainRequest { model: name(), plan: plan(row), draft_rule_file, ..Default::default() };
        let ExplainResponse { explanations, rules, .. } = client.explain(request).await.unwrap().into_inner();
        let step = &explanations[0].steps[explanations[0].spans[1].step as usize];
        let line = rules.iter().find(|rule| rule.id == step.rule_id).unwrap().line as usize;
        assert!(file.lines().nth(line - 1).unwrap().contains(word), "line {line} of {file}");
    }

    assert_refused(apply(&model, RULES, whole.revision - 1).await, Code::Aborted, "REVISION_CHANGED");
    let applied = apply(&model, RULES, whole.revision).await.unwrap();
    assert_eq!((applied.wording_count, applied.revision), (3, whole.revision + 1));
    assert_eq!(apply(&model, RULES, whole.revision).await.unwrap(), applied);
    let request = GetRuleFileRequest { part: RulePart::User.into(), ..request };
    assert_eq!(client.get_rule_file(request).await.unwrap().into_inner().rule_file, RULES);
}
