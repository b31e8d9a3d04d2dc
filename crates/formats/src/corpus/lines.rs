//! Files with one plan on each line: the notation, or TGen's dialogue acts with their texts in a second file.

use std::path::{Path, PathBuf};

use super::collector::{Collector, Draft, Wanted};
use super::{Record, acts, columns};
use crate::fault::Fault;
use crate::source::Source;

const TGEN_ACTS: &str = "das.txt";
const TGEN_TEXTS: &str = "text.txt";

pub(super) fn read(collector: &mut Collector<'_>) -> Result<(), Fault> {
    let source = collector.source;
    let is_tgen = path_of_texts(Path::new(&source.name)).is_some();
    source.lines().try_for_each(|(offset, line)| {
        let plan = match columns::notation(line) {
            _ if is_tgen => acts::plan(line),
            Err(_) if line.contains(")&") => acts::plan(line),
            plan => plan,
        };
        collector.push(plan.map(|plan| Draft::new(offset, plan)).map_err(|flaw| flaw.shifted(offset)))
    })
}

/// Where the texts are, if `path` names a file of TGen's dialogue acts.
pub(super) fn path_of_texts(path: &Path) -> Option<PathBuf> {
    let (stem, ending) = path.file_name()?.to_str()?.rsplit_once(TGEN_ACTS)?;
    let is_whole_word = !stem.ends_with(char::is_alphanumeric) && matches!(ending, "" | ".gz");
    is_whole_word.then(|| path.with_file_name(format!("{stem}{TGEN_TEXTS}{ending}")))
}

/// Each plan has one line of `texts`, or one paragraph with a reference text on each line.
pub(super) fn read_with_texts(plans: &Source, texts: &Source) -> Result<Vec<Result<Record, Fault>>, Fault> {
    let (plan_count, text_count) = (plans.lines().count(), texts.lines().count());
    let paragraphs = || {
        let mut lines = texts.text.lines().peekable();
        std::iter::from_fn(move || {
            let first = lines.find(|line| !line.trim().is_empty())?;
            let more = std::iter::from_fn(|| lines.next_if(|line| plan_count != text_count && !line.trim().is_empty()));
            Some(std::iter::once(first).chain(more).collect::<Vec<_>>())
        })
    };
    if paragraphs().count() != plan_count {
        let cause = format!("there are {text_count} texts for the {plan_count} plans in {}", plans.name);
        return Err(texts.file_fault(format!("{cause}; give each plan one line, or one paragraph of lines")));
    }
    let mut collector = Collector::new(plans, Wanted::Examples);
    for ((offset, line), paragraph) in plans.lines().zip(paragraphs()) {
        for text in paragraph {
            collector.push(acts::plan(line).map_err(|flaw| flaw.shifted(offset)).map(|plan| {
                let mut draft = Draft::new(offset, plan);
                draft.set_text(text);
                draft
            }))?;
        }
    }
    collector.finish()
}
