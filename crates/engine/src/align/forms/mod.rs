//! Aligns plans with OpenCCG logical forms, which have predicates and features but no word order.
//!
//! `mentions` finds the nodes that could stand for each value, `survey` what the corpus shows of the other nodes, and
//! `anchors` settles each node. `sites`, `pattern` and `cut` then make minimal wordings, and `implied` adds back-offs.

mod anchors;
mod attachments;
mod cut;
mod discourse;
mod implied;
mod mentions;
mod pattern;
mod preorder;
mod rows;
mod sites;
mod survey;

use rayon::prelude::*;
use sentplan_rules::Omit;
use sentplan_tree::Tree;

pub(crate) use self::attachments::attachments;
use self::cut::Piece;
use self::mentions::Pair;
use self::sites::Anchored;
use self::survey::Survey;
use super::{Alignment, Passage};
use crate::corpus::{Corpus, Entry, RowId};

/// The most nodes in a plan, and in a logical form. The work on an example grows with the cube of its size.
const MOST_NODES: usize = 600;

pub(super) fn align(corpus: &Corpus) -> Alignment {
    let pairs: Vec<_> = corpus.entries.par_iter().map(|entry| pair(corpus, entry)).collect();
    let usable: Vec<&Pair> = pairs.iter().flatten().collect();
    let survey = Survey::new(&usable);
    let anchor = |&pair| Anchored { pair, survey: &survey, anchors: anchors::anchors(pair, &survey) };
    let examples: Vec<Anchored> = usable.par_iter().map(anchor).collect();
    let roots: Vec<Piece> = examples.par_iter().map(cut::cut).collect();
    let wordings = implied::wordings(&examples, &roots);

    let mut roots = roots.into_iter();
    let passages = corpus.entries.iter().zip(&pairs).map(|(entry, pair)| match pair {
        Ok(_) => Ok(roots.next().into_iter().map(|root| passage(root, entry.rows[0])).collect()),
        Err(cause) => Err(cause.clone()),
    });
    let omissions = corpus.column_ids().map(|column| (column, Omit::Never)).collect();
    Alignment { passages: passages.collect(), wordings, omissions, ..Alignment::default() }
}

fn pair<'a>(corpus: &'a Corpus, Entry { example, .. }: &'a Entry) -> Result<Pair<'a>, String> {
    let form = example.logical_form.as_ref().ok_or("it has no logical form")?;
    let is_too_large = |tree: &Tree| tree.descendants().nth(MOST_NODES).is_some();
    if is_too_large(&example.plan) || is_too_large(&form.tree) {
        return Err(format!("its plan or its logical form has more than {MOST_NODES} nodes"));
    }
    Ok(Pair::new(example, &form.tree, &corpus.entities))
}

/// Every passage gets the row of the plan's top, so its conditions may test the context, which all places share.
fn passage(Piece { rule, head, tokens, children, .. }: Piece, row: RowId) -> Passage {
    let children = children.into_iter().map(|child| passage(child, row)).collect();
    Passage { rule: rule.into(), row, head: head.into(), tokens, children }
}
