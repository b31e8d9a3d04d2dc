//! Ties each word of a text to the step that wrote it and to the node that it says, and builds its logical form.

use std::ops::Range;

use sentplan_tree::{Dialect, Kind, LogicalForm, Tree, field};
use unicode_segmentation::UnicodeSegmentation;

use crate::form::Form;
use crate::plan::{NodeId, Plan};
use crate::search::{Script, Step};
use crate::write::Written;
use crate::{Explanation, ExplanationSpan, ExplanationStep, Options};

/// A word, a mark or a whole copied value.
struct Token {
    bytes: Range<usize>,
    step: usize,
    node: NodeId,
}

/// The logical form of a text, unless its wordings were one already, and its explanation if that is asked for.
pub(super) fn of(
    plan: &Plan,
    script: &Script,
    written: &Written,
    form: Option<&Form>,
    options: &Options,
) -> (Option<LogicalForm>, Option<Explanation>) {
    if let Some(form) = form {
        return (None, options.explain.then(|| explain(plan, script, written, form, &[])));
    }
    let tokens = tokens(plan, script, written);
    let form = match &plan.grammar.attachments {
        Some(attachments) => attachments.parse(&written.text),
        None => phrases(plan, &written.text, &tokens),
    };
    let explanation = options.explain.then(|| explain(plan, script, written, &form, &tokens));
    (Some(form.logical_form), explanation)
}

/// A wording's own words belong to the one value that they say, or else to its place.
fn owner(plan: &Plan, step: &Step) -> NodeId {
    let said = plan.said_by(&plan.grammar[step.template], &step.scope, &step.matched);
    let values = &(&said.all & &plan.values) - &plan.computed;
    let place = step.scope.location.node();
    values.iter().next().filter(|_| values.len() == 1 && plan[place].kind != Kind::Node).unwrap_or(place)
}

fn tokens(plan: &Plan, script: &Script, written: &Written) -> Vec<Token> {
    let owners: Vec<NodeId> = script.steps.iter().map(|step| owner(plan, step)).collect();
    let mut tokens = Vec::new();
    for (bytes, stretch) in written.ranges() {
        let (text, step) = (&written.text[bytes.clone()], stretch.step);
        let node = stretch.value.filter(|&value| value >= plan.root).unwrap_or(owners[step]);
        let mut add = |(at, word): (usize, &str)| {
            let start = bytes.start + at + word.len() - word.trim_start().len();
            tokens.extend(Some(start..start + word.trim().len()).filter(|it| !it.is_empty()).map(|bytes| Token {
                bytes,
                step,
                node,
            }));
        };
        if stretch.value.is_some() { add((0, text)) } else { text.split_word_bound_indices().for_each(add) }
    }
    tokens
}

/// The words in order, under nodes for the parts of the plan that they say.
fn phrases(plan: &Plan, text: &str, tokens: &[Token]) -> Form {
    let label = |node: NodeId| if plan[node].kind == Kind::Node { plan.name(node) } else { plan.key(node) };
    let (mut open, mut offsets, mut end) = (vec![(plan.root, Tree::list(Vec::new()))], vec![0], 0);
    let close_until = |open: &mut Vec<(NodeId, Tree)>, inside: NodeId| {
        while let Some((_, done)) = open.pop_if(|(node, _)| !plan.subtree(*node).contains(&inside)) {
            open.last_mut().into_iter().for_each(|(_, above)| above.children.push(done.clone()));
        }
    };
    for Token { bytes, node, .. } in tokens {
        close_until(&mut open, *node);
        let innermost = open.last().map_or(plan.root, |(node, _)| *node);
        let above = std::iter::successors(Some(*node), |&it| Some(plan[it].parent)).take_while(|&it| it > innermost);
        for node in above.filter(|&node| !label(node).is_empty()).collect::<Vec<_>>().into_iter().rev() {
            open.push((node, Tree::node(label(node), Vec::new())));
            offsets.push(bytes.start);
        }
        let word = Tree::value(&text[bytes.clone()]);
        let is_glued = std::mem::replace(&mut end, bytes.end) == bytes.start && bytes.start > 0;
        let word = if is_glued { word.with_field(field::GLUED, "") } else { word };
        if let Some((_, phrase)) = open.last_mut() {
            phrase.children.push(word);
        }
        offsets.push(bytes.start);
    }
    close_until(&mut open, plan.root);
    let sentences = open.pop().map(|(_, root)| root.children).unwrap_or_default();
    Form { logical_form: LogicalForm::new(Dialect::Phrase, sentences), text: None, offsets }
}

fn explain(plan: &Plan, script: &Script, written: &Written, form: &Form, tokens: &[Token]) -> Explanation {
    let step = |step: &Step| {
        let template = &plan.grammar[step.template];
        let said = &plan.said_by(template, &step.scope, &step.matched).all - &plan.computed;
        let mut plan_nodes: Vec<usize> =
            said.iter().filter(|&it| it >= plan.root).map(|it| plan[it].position as usize).collect();
        plan_nodes.dedup();
        let (child_count, back_off) = (template.sites().count(), template.back_off.filter(|_| template.is_spliced()));
        ExplanationStep { rule: template.id, child_count, plan_nodes, logical_form_nodes: Vec::new(), back_off }
    };
    let mut steps: Vec<ExplanationStep> = script.steps.iter().map(step).collect();
    let kind = if form.logical_form.dialect == Dialect::Phrase { Kind::Value } else { Kind::Node };
    let nodes = form.logical_form.tree.descendants().zip(&form.offsets).enumerate();
    let mut words: Vec<(usize, usize)> =
        nodes.filter(|(_, (tree, _))| tree.kind == kind).map(|(node, (_, &offset))| (offset, node)).collect();
    for &(offset, node) in &words {
        let stretch = written.stretches.partition_point(|stretch| stretch.start <= offset).saturating_sub(1);
        written.stretches.get(stretch).into_iter().for_each(|it| steps[it.step].logical_form_nodes.push(node));
    }
    words.sort_unstable();
    let (mut end, mut code_points) = (0, 0..0);
    let span = |Token { bytes, step, node }: &Token| {
        let start = code_points.end + written.text[std::mem::replace(&mut end, bytes.end)..bytes.start].chars().count();
        code_points = start..start + written.text[bytes.clone()].chars().count();
        let word = words.partition_point(|&(offset, _)| offset <= bytes.start).saturating_sub(1);
        let (plan_node, logical_form_node) = (plan[*node].position as usize, words.get(word).map_or(0, |it| it.1));
        ExplanationSpan { code_points: code_points.clone(), step: *step, plan_node, logical_form_node }
    };
    Explanation { spans: tokens.iter().map(span).collect(), steps }
}
