//! Other people's grammars: those in OpenCCG's repository, and that of Methodius.

use std::fs;
use std::path::{Path, PathBuf};

use sentplan_formats::{OpenCcgSyntax, parse_openccg, write_openccg};

use crate::openccg::mistakes;
use crate::realizer::{Realizer, folder_or_skip, report_skip, with_openccg};

pub fn serve(grammar: &Path) -> Option<Realizer> {
    let mut command = with_openccg("")?;
    command.arg(format!("--grammar=g={}", grammar.display()));
    Some(Realizer::spawn(command))
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path())
}

/// Each `<lf>` of a file.
fn logical_forms(xml: &str) -> Vec<String> {
    let inside = xml.split("<lf>").skip(1).filter_map(|rest| rest.split_once("</lf>"));
    inside.map(|(form, _)| format!("<lf>{form}</lf>")).collect()
}

/// The attributes of a logical form, apart from its ids, which the writer makes anew.
fn attributes(xml: &str) -> Vec<String> {
    let parts: Vec<_> = xml.split('"').collect();
    let pairs = parts.chunks_exact(2).map(|pair| (pair[0].split_whitespace().last().unwrap(), pair[1]));
    let mut attributes: Vec<_> = pairs
        .map(|(name, value)| if name.starts_with("id") { name.into() } else { format!("{name}{value}") })
        .collect();
    attributes.sort();
    attributes
}

#[tokio::test]
async fn the_sample_grammars_load_and_their_testbeds_survive() {
    let Some(home) = folder_or_skip("OPENCCG_HOME") else { return };
    if !home.join("grammars/tiny").is_dir() {
        return report_skip("the sample grammars of OpenCCG, such as grammars/tiny, in OPENCCG_HOME");
    }
    let rewrite = |xml: &str| {
        write_openccg(&parse_openccg("testbed", xml).unwrap().tree.children, OpenCcgSyntax::NodeRel).unwrap()
    };
    let mut total = 0;
    for folder in entries(&home.join("grammars")).filter(|folder| folder.join("grammar.xml").is_file()) {
        let files = entries(&folder).filter_map(|file| fs::read_to_string(file).ok());
        for original in files.filter(|xml| xml.contains("<regression")).flat_map(|xml| logical_forms(&xml)) {
            let rewritten = rewrite(&original);
            assert_eq!(attributes(&rewritten), attributes(&original));
            assert_eq!(rewrite(&rewritten), rewritten);
            total += 1;
        }
        // The other testbeds have disjunctive forms, which take very long to search to the end.
        let forms = logical_forms(&fs::read_to_string(folder.join("testbed.xml")).unwrap());
        let forms: Vec<_> = forms.iter().map(|original| rewrite(original)).collect();
        let results = serve(&folder.join("grammar.xml")).unwrap().batch(&forms, 1).await;
        results.iter().zip(&forms).for_each(|(result, form)| assert_eq!(result.error, None, "{form}"));
    }
    println!("{total} logical forms");
    assert!(total > 0);
}

#[tokio::test]
async fn the_logical_forms_of_methodius_give_its_texts() {
    let Some(corpora) = folder_or_skip("SENTPLAN_CORPORA") else { return };
    let Some(realizer) = serve(&corpora.join("methodius/grammar/grammar.xml")) else { return };
    assert_eq!(mistakes(&realizer, &corpora.join("methodius/dev.xml")).await, [""; 0]);
}
