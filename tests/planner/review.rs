//! Signing a model off: `review`, `test`, and a text for one plan.

use std::fs;

use crate::commands::here_and_on_a_server;
use crate::support::*;

const SHEET: &str = "place,dollars,text
Komodo,29,Komodo costs 29 dollars.
Zoë,14,Zoë costs 14 dollars.
Lark,51,Lark costs 51 dollars.
Fig,37,Fig charges 37 dollars.
";

fn train(folder: &Folder, flags: &str) {
    fs::write(folder.path("sheet.csv"), SHEET).unwrap();
    fs::write(folder.path("rows.csv"), "place,dollars\nAzuri,18\nYew,45\n").unwrap();
    folder.succeed(&format!("train sheet.csv --fields place,dollars --out m --epochs 2 {flags}"));
}

#[test]
fn verdicts_are_applied_whole_or_not_at_all_and_outlive_new_examples() {
    here_and_on_a_server(|folder, flags| {
        train(folder, flags);
        folder.fail(&format!("review m --out rows.csv {flags}"), &["rows.csv exists"]);
        folder.succeed(&format!("review m --out p.csv {flags}"));
        let listed = fs::read_to_string(folder.path("p.csv")).unwrap();
        let [header, costs, charges] = Vec::from_iter(listed.lines())[..] else { panic!("{listed}") };
        assert_eq!(header, "\u{feff}id,pattern,when,example,seen,verdict");
        assert!(
            costs.ends_with(",{place} costs {dollars} {DollarOrDollars}.,,Komodo costs 29 dollars.,3,"),
            "{listed}"
        );
        folder.fail(&format!("review m --apply p.csv {flags}"), &["no line of p.csv has a verdict"]);

        let write = |edit: &str, verdict: &str| {
            let costs = costs.replace("costs {dollars} {DollarOrDollars}.,", edit);
            fs::write(folder.path("p.csv"), format!("{header}\n{charges}reject\n{costs}{verdict}\n")).unwrap();
        };
        for (edit, verdict, cause) in [
            ("is cheap.,", "approve", "p.csv:3: a rewording must say the same columns"),
            ("costs {dollars} dollars.,price < 30", "approve", "p.csv:3: there is no column \"price\""),
            ("costs {dollars} dollars.,", "maybe", "p.csv:3: a verdict is"),
        ] {
            write(edit, verdict);
            folder.fail(&format!("review m --apply p.csv {flags}"), &[cause, "nothing is applied"]);
        }
        assert!(!folder.succeed(&format!("correct m --list {flags}")).contains("reject"));
        folder.fail(&format!("review m --out p.csv {flags}"), &["verdicts that would be lost"]);

        write("asks {dollars} dollars.,dollars < 30", "Approve");
        assert!(
            folder.succeed(&format!("review m --apply p.csv {flags}")).contains("1 approved sentence and 1 rejected")
        );
        folder.succeed(&format!("add m sheet.csv {flags}"));
        let ran = folder.run(&format!("generate m rows.csv --trust approved {flags}"));
        assert_eq!(ran.out, "Azuri asks 18 dollars.\n\n");
        let ran = folder.run(&format!("review m --out - --for rows.csv {flags}"));
        assert!(
            ran.out.contains("dollars < 30,Azuri asks 18 dollars.,1,approve") && ran.err.contains("rows.csv:3"),
            "{}",
            ran.err
        );
        assert_has(&ran.err, &["No approved text yet for 1 of 2 rows, by line: 3."]);

        let added = format!("{header}\n,{{place}} wants {{dollars}} dollars.,dollars >= 30,,,approve\n");
        folder.write(&[("added.csv", &added)]);
        folder.succeed(&format!("review m --apply added.csv {flags}"));
        let said = folder.succeed(&format!("generate m rows.csv --trust approved {flags}"));
        assert_eq!(said, "Azuri asks 18 dollars.\nYew wants 45 dollars.\n");
    });
}

#[test]
fn a_test_names_the_one_row_that_a_correction_changed() {
    here_and_on_a_server(|folder, flags| {
        train(folder, flags);
        fs::write(folder.path("approved.csv"), folder.succeed(&format!("generate m rows.csv --output csv {flags}")))
            .unwrap();
        assert_eq!(folder.succeed(&format!("test m approved.csv {flags}")), "None of 2 texts changed.\n");
        folder.succeed(&format!("correct m --plan place=Yew,dollars=45 --text Yew:$45. --only-this-plan {flags}"));
        let ran = folder.run(&format!("test m approved.csv {flags}"));
        assert_eq!(ran.out, "approved.csv:3: place=Yew, dollars=45\n- Yew costs 45 dollars.\n+ Yew:$45.\n\n");
        folder.fail(&format!("test m approved.csv {flags}"), &["1 of 2 texts changed"]);
        folder.fail(&format!("test m rows.csv {flags}"), &["rows.csv", "text"]);
    });
}
