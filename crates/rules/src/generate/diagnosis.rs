//! Finds out why a plan has no text.
//!
//! First the request's limits are lifted one by one. If that does not help, a search that may leave nodes unsaid and sites
//! empty shows the least that would have to go, and the wordings that it turned down show why.

use sentplan_tree::Kind;

use super::select::Selection;
use super::{details, nearest, obstacles};
use crate::grammar::{Role, Symbol, TemplateId};
use crate::plan::{Location, NodeId, NodeSet, Plan};
use crate::search::{Derivations, Event, Fallback, Found, Rejection, Script, Settings, Step};
use crate::{BackOffStep, GenerateError, Options, Trust};

/// A plan that is longer than this is not quoted in a message.
const LONGEST_QUOTE: usize = 300;

/// The first node that is owed and has a key or a label that the file lacks.
pub(super) fn unknown_label(plan: &Plan) -> Option<NodeId> {
    plan.subtree(plan.root).find(|&id| {
        let node = &plan[id];
        (node.key == Symbol::UNKNOWN || (node.kind == Kind::Node && node.labels[0] == Symbol::UNKNOWN))
            && plan.owed.first_from(id).is_some_and(|owed| owed < node.end)
    })
}

pub(super) fn unknown_label_error(plan: &Plan, node: NodeId) -> GenerateError {
    let (label, role) =
        if plan[node].key == Symbol::UNKNOWN { (plan.key(node), Role::Name) } else { (plan.name(node), Role::Label) };
    let grammar = plan.grammar;
    let is_offered = |name: &&str| match grammar.column(grammar.symbols.find(role, name)) {
        Some(column) => column.value.is_none(),
        None => (role == Role::Label || grammar.has_patterns) && !name.starts_with('ω'),
    };
    GenerateError::UnknownLabel {
        label: label.into(),
        nearest: nearest(label, grammar.symbols.all(role).filter(is_offered)),
    }
}

pub(super) fn unexplained(plan: &Plan) -> GenerateError {
    no_derivation(plan, plan.root + 1, "the rules cannot say the plan")
}

/// Why a search with these settings found no text. It fails where a search does.
pub(super) fn refusal(plan: &Plan, options: &Options, settings: Settings) -> Result<GenerateError, GenerateError> {
    if let Some(cause) = withheld(plan, options, &settings)? {
        return Ok(GenerateError::Withheld(cause));
    }
    let settings = Settings { fallback: Fallback::Diagnose, strict: false, ..settings.unrestricted() };
    let search = Derivations::find(plan, &settings)?;
    let Some(script) = &search.script else {
        return Ok(unexplained(plan));
    };
    let empty_sites = Step::walk(&script.steps, plan.grammar).filter_map(|event| match event {
        Event::End(step, filled) if plan.grammar.is_guess(script.steps[step].template) => {
            Some((filled.map_or(plan.grammar.start(), |(_, site)| site.rule), &script.steps[step].scope.location))
        }
        _ => None,
    });
    let mut unmatched: Option<NodeId> = None;
    for (rule, place) in empty_sites {
        let is_here = |it: &&Rejection| {
            plan.grammar[it.template].rule == rule && plan.cover(&it.scope.location).is_subset(&plan.cover(place))
        };
        let rejections: Vec<&Rejection> = search.rejections().iter().filter(is_here).collect();
        let lost = &script.lost & &plan.cover(place);
        if let Some(error) = obstacles::unknown_value(plan, &lost, &rejections, Some(rule)) {
            return Ok(error);
        } else if !rejections.is_empty() {
            let subject = format!("no wording of {} applies", plan.grammar[rule].name);
            return Ok(obstacles::explain(plan, &subject, &lost, &rejections));
        }
        unmatched = unmatched.or(lost.iter().next());
    }
    // A cell tells more than a column that is computed from it.
    match unmatched.or((&script.lost - &plan.computed).iter().chain(script.lost.iter()).next()) {
        Some(node) => unsaid(plan, node, &search, script, &settings),
        None if plan.owed.is_empty() => Ok(GenerateError::EmptyPlan),
        None => Ok(no_derivation(plan, plan.root + 1, "no derivation of the plan can be written out")),
    }
}

/// Why the plan's texts are held back, if it has any.
fn withheld(plan: &Plan, options: &Options, settings: &Settings) -> Result<Option<String>, GenerateError> {
    let (selection, grammar) = (Selection::new(plan, options, None), plan.grammar);
    let best = |settings: &Settings| selection.heaviest(settings, 1).map(|mut texts| texts.pop());
    let Some(any) = best(&Settings { strict: false, ..settings.unrestricted() })? else { return Ok(None) };
    let because =
        |script: &Script| details::reasons(plan, script).first().map_or(String::new(), |it| format!(": {it}"));
    let unbanned = Settings { obeys_bans: false, ..settings.clone() };
    if !grammar.bans.is_empty()
        && let Some(text) = best(&unbanned)?
    {
        let phrase = grammar.bans.hits(&text.written.text).first().map_or("", |hit| hit.phrase);
        return Ok(Some(format!("every text of this plan has a banned phrase, such as {phrase:?}")));
    }
    if let Some(text) = best(&Settings { max_doubt: 1.0, by_doubt: true, ..unbanned })? {
        let (doubt, limit, because) = (text.script.doubt, settings.max_doubt, because(&text.script));
        return Ok(Some(format!("its best text has a doubt of {doubt:.2}, which is above {limit}{because}")));
    }
    let lacks_form = |id: TemplateId| grammar[id].back_off >= Some(BackOffStep::MissingForm);
    Ok(Some(if settings.strict && any.script.templates().any(lacks_form) {
        format!("a strict request takes no guess and no value that lacks a needed form{}", because(&any.script))
    } else {
        let (trust, wanted) = (any.script.trust.min(Trust::Attested), settings.trust);
        format!("its best text is {trust}, and not {wanted}{}", because(&any.script))
    }))
}

/// Why no derivation says a node together with all else.
fn unsaid(
    plan: &Plan,
    node: NodeId,
    search: &Found,
    script: &Script,
    settings: &Settings,
) -> Result<GenerateError, GenerateError> {
    let shown = obstacles::show(plan, node);
    if search.sayable.contains(node) {
        let insisting = Settings { precious: node, ..settings.clone() };
        let other = Derivations::find(plan, &insisting)?.script.filter(|other| !other.lost.contains(node));
        let rivals = other.map(|other| &other.lost - &script.lost).unwrap_or_default();
        let rivals: Vec<String> = rivals.iter().take(3).map(|rival| obstacles::show(plan, rival)).collect();
        if !rivals.is_empty() {
            return Ok(no_derivation(
                plan,
                node,
                &format!("no wording says {shown} together with {}", rivals.join(", ")),
            ));
        }
    }
    let with = |nodes: fn(&Rejection) -> &NodeSet| -> Vec<&Rejection> {
        search.rejections().iter().filter(|rejection| nodes(rejection).contains(node)).collect()
    };
    let rejections =
        Some(with(|it| &it.said)).filter(|direct| !direct.is_empty()).unwrap_or_else(|| with(|it| &it.can));
    let lost = plan.cover(&Location::Node(node));
    Ok(match obstacles::unknown_value(plan, &(&lost & &script.lost), &rejections, None) {
        Some(error) => error,
        None if rejections.is_empty() => {
            let fact = if plan[node].kind == Kind::Node { node } else { plan[node].fact };
            let others =
                plan.children(fact).filter(|&it| !plan.subtree(it).contains(&node) && !plan.computed.contains(it));
            let others: Vec<&str> = others.map(|other| plan.name(other)).filter(|it| !it.is_empty()).take(8).collect();
            let company = if others.is_empty() { " here".into() } else { format!(" with just {}", others.join(", ")) };
            no_derivation(plan, node, &format!("no wording says {shown}{company}"))
        }
        None => obstacles::explain(plan, &format!("no wording says {shown}"), &lost, &rejections),
    })
}

/// The error for a node, with the part of the plan that needs an example.
fn no_derivation(plan: &Plan, node: NodeId, cause: &str) -> GenerateError {
    let fact = if plan[node].kind == Kind::Node { node } else { plan[node].fact };
    let part = plan[fact].tree.map(ToString::to_string).filter(|part| part.len() <= LONGEST_QUOTE);
    let remedy = part.map_or("it".into(), |part| format!(": {part}"));
    let cause = format!("{cause}; add an example or a wording for{}{remedy}", if remedy == "it" { " " } else { "" });
    GenerateError::NoDerivation { label: plan.name(node).into(), cause }
}
