//! Checks the sampler against posteriors that are computed here from the paper's equations, with every derivation
//! listed and every seating summed out. The exact values owe nothing to the sampler's model, franchise or chart.

use std::collections::BTreeMap;

use super::fragments::{MOST_PIECES, fragments_at};
use super::*;
use crate::settings::{Concentrations, Prior};

const LABELS: f64 = 4096.0;

/// A text as a spine. Each entry is a minimal rule, written `key:word`, that says one value with one word.
type Spine = &'static [&'static str];
/// The candidates of an example, with their log weights.
type Toy = &'static [(Spine, f64)];

/// A candidate and its cuts.
type Choice = (usize, Vec<bool>);

fn build(toy: Toy) -> Vec<Candidate> {
    let candidate = |&(spine, weight): &(Spine, f64)| {
        let pieces = spine.iter().enumerate().map(|(index, rule)| {
            let (key, word) = rule.split_once(':').unwrap();
            let mut piece = Piece { location: Symbol::of("start"), may_join: true, ..Piece::default() };
            piece.plan.leaf(Symbol::of(key), Symbol::of(key));
            piece.form = Side::of_words([Symbol::of(word)]);
            if index + 1 < spine.len() {
                piece.plan.leaf(Symbol::NONE, Symbol::SITE);
                piece.form.leaf(Symbol::NONE, Symbol::SITE);
                piece.children.push(index + 1);
            }
            piece
        });
        Candidate { pieces: pieces.collect(), weight }
    };
    toy.iter().map(candidate).collect()
}

fn sampler(toys: &[Toy], settings: &Settings, checkpoint: &Checkpoint) -> Sampler {
    let mut sampler = Sampler::new(settings, checkpoint);
    for (id, toy) in toys.iter().enumerate() {
        sampler.add(ExampleId(id as u64), &build(toy));
    }
    sampler.start(None);
    sampler
}

fn fresh(toys: &[Toy], settings: &Settings) -> Sampler {
    sampler(toys, settings, &Checkpoint::default())
}

fn run_epoch(sampler: &mut Sampler) -> Vec<Choice> {
    let mut sweep = Sweep::default();
    while sampler.advance(&mut sweep) {}
    sampler.saved.epoch += 1;
    sampler.examples.values().map(|it| (it.path.candidate, it.chart.cuts(&it.path))).collect()
}

/// A draw from a process: what is drawn, the constant in its base, and what its base draws.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Draw {
    process: String,
    dish: String,
    halvings: i32,
    parents: Vec<Draw>,
}

fn uniform(process: String, dish: &str) -> Draw {
    Draw { process, dish: dish.to_owned(), halvings: 0, parents: Vec::new() }
}

/// The draws of the rule that joins these minimal rules, and ends in a site or not.
fn rule_draws(rules: &[&str], has_site: bool, is_first: bool, prior: Prior) -> Vec<Draw> {
    let (mut plan_side, mut form_side, mut names) = (Vec::new(), Vec::new(), [String::new(), String::new()]);
    for (index, rule) in rules.iter().enumerate() {
        let (key, word) = rule.split_once(':').unwrap();
        let ending = if has_site || index + 1 < rules.len() { "site" } else { "stop" };
        plan_side.extend([uniform("A|root".into(), key), uniform(format!("N|root {key}"), key)]);
        form_side.push(uniform("N|start".into(), word));
        if ending == "site" {
            plan_side.extend([uniform("A|root".into(), "arc"), uniform("N|root arc".into(), "site")]);
            form_side.extend([uniform(format!("A|{word}"), "arc"), uniform(format!("N|{word} arc"), "site")]);
        }
        plan_side.extend((prior != Prior::Paper).then(|| uniform("A|root".into(), "stop")));
        form_side.extend((prior != Prior::Paper).then(|| uniform(format!("A|{word}"), "stop")));
        names[0] += &format!("{key} {ending} ");
        names[1] += &format!("{word} {ending} ");
    }
    let halvings = if prior == Prior::Paper { 0 } else { rules.len() as i32 - 1 + i32::from(has_site) };
    let tree =
        |process: &str, dish: &String, parents| Draw { process: process.into(), dish: dish.clone(), halvings, parents };
    let mut parents = vec![tree("T plan", &names[0], plan_side), tree("T form", &names[1], form_side)];
    let locations = vec![uniform("P plan".into(), "root"), uniform("P form".into(), "start")];
    let alignment = Draw { parents: locations, ..uniform("Al".into(), "root start") };
    parents.extend((prior != Prior::Paper && has_site).then(|| alignment.clone()));
    let pair = Draw { parents, ..uniform("pair".into(), &names.concat()) };
    [pair].into_iter().chain((prior == Prior::Paper && !is_first).then_some(alignment)).collect()
}

/// The probability of some draws, summed over how many tables each dish has. Children come before their parents.
fn marginal(draws: Vec<Draw>, concentration: f64) -> f64 {
    let depth = |draw: &Draw| ["pair", "T", "Al"].iter().position(|kind| draw.process.starts_with(kind)).unwrap_or(3);
    let Some(process) = draws.iter().min_by_key(|draw| depth(draw)).map(|draw| draw.process.clone()) else {
        return 1.0;
    };
    let (own, rest): (Vec<Draw>, Vec<Draw>) = draws.into_iter().partition(|draw| draw.process == process);
    let mut dishes: BTreeMap<&Draw, usize> = BTreeMap::new();
    own.iter().for_each(|draw| *dishes.entry(draw).or_default() += 1);
    let mut seatings = vec![(1.0 / rising(concentration, own.len()), rest)];
    for (dish, customers) in dishes {
        if dish.parents.is_empty() {
            seatings.iter_mut().for_each(|(weight, _)| *weight *= rising(concentration / LABELS, customers));
            continue;
        }
        let with_tables = |(weight, rest): &(f64, Vec<Draw>), tables: usize| {
            let opening = (concentration * 0.5_f64.powi(dish.halvings)).powi(tables as i32);
            let sent = std::iter::repeat_n(&dish.parents, tables).flatten();
            (weight * stirling(customers, tables) * opening, rest.iter().chain(sent).cloned().collect())
        };
        seatings =
            seatings.iter().flat_map(|seating| (1..=customers).map(|tables| with_tables(seating, tables))).collect();
    }
    seatings.into_iter().map(|(weight, rest)| weight * marginal(rest, concentration)).sum()
}

fn rising(start: f64, count: usize) -> f64 {
    (0..count).map(|step| start + step as f64).product()
}

/// The ways to seat customers at so many round tables.
fn stirling(customers: usize, tables: usize) -> f64 {
    match (customers, tables) {
        (0, 0) => 1.0,
        (0, _) | (_, 0) => 0.0,
        _ => stirling(customers - 1, tables - 1) + (customers - 1) as f64 * stirling(customers - 1, tables),
    }
}

fn exact_posterior(toys: &[Toy], settings: &Settings) -> BTreeMap<Vec<Choice>, f64> {
    let mut states: Vec<(Vec<Choice>, f64, Vec<Draw>)> = vec![(Vec::new(), 0.0, Vec::new())];
    for toy in toys {
        let mut extended = Vec::new();
        for (candidate, &(spine, weight)) in toy.iter().enumerate() {
            for mask in (1..1 << spine.len()).step_by(2) {
                let cuts: Vec<bool> = (0..spine.len()).map(|piece| mask >> piece & 1 == 1).collect();
                let edges: Vec<usize> = (0..=spine.len()).filter(|&piece| cuts.get(piece) != Some(&false)).collect();
                if edges.windows(2).any(|rule| rule[1] - rule[0] > MOST_PIECES && rule[1] < spine.len()) {
                    continue;
                }
                let draws = |rule: &[usize]| {
                    rule_draws(&spine[rule[0]..rule[1]], rule[1] < spine.len(), rule[0] == 0, settings.prior)
                };
                for (choices, total, before) in &states {
                    let choices = [choices.clone(), vec![(candidate, cuts.clone())]].concat();
                    extended.push((
                        choices,
                        total + weight,
                        before.iter().cloned().chain(edges.windows(2).flat_map(draws)).collect(),
                    ));
                }
            }
        }
        states = extended;
    }
    let joint =
        |(choices, weight, draws): (_, f64, _)| (choices, weight.exp() * marginal(draws, settings.concentrations.pair));
    let joint: BTreeMap<_, f64> = states.into_iter().map(joint).collect();
    let total: f64 = joint.values().sum();
    joint.into_iter().map(|(choices, probability)| (choices, probability / total)).collect()
}

fn check_posterior(toys: &[Toy], settings: &Settings) {
    const EPOCHS: u32 = 200_000;
    let exact = exact_posterior(toys, settings);
    let mut sampler = fresh(toys, settings);
    let mut visits: BTreeMap<Vec<Choice>, f64> = BTreeMap::new();
    (0..EPOCHS).for_each(|_| *visits.entry(run_epoch(&mut sampler)).or_default() += 1.0 / f64::from(EPOCHS));
    sampler.franchise.counts();

    assert!(visits.keys().all(|choices| exact.contains_key(choices)), "an inadmissible derivation was visited");
    assert!(exact.values().all(|&probability| probability < 0.8), "the posterior is too peaked to test anything");
    let distance: f64 =
        exact.iter().map(|(choices, exact)| (exact - visits.get(choices).unwrap_or(&0.0)).abs() / 2.0).sum();
    assert!(distance < 0.02, "the total variation distance is {distance}");
}

/// Settings with one concentration for all processes. Each test takes one at which no derivation has nearly all the mass.
fn balanced(prior: Prior, all: f64) -> Settings {
    let concentrations = Concentrations { pair: all, tree: all, label: all, alignment: all };
    Settings { prior, concentrations, ..Settings::default() }
}

/// Either `a` or `b` could be the value that `x` says.
const AMBIGUOUS: [Toy; 2] =
    [&[(&["a:x", "b:y"], 0.0), (&["b:x", "a:y"], -0.5)], &[(&["a:x", "b:y"], -0.3), (&["b:x", "a:y"], 0.0)]];
/// The short examples give the long one rules to reuse. Each posterior has several states that one move connects.
const REPEATED: [Toy; 3] = [&[(&["a:x", "b:y", "b:y", "a:x"], 0.0)], &[(&["b:y"], 0.0)], &[(&["b:y"], 0.0)]];
const CAPPED: [Toy; 3] = [&[(&["a:x", "b:y", "a:x", "b:y", "c:z"], 0.0)], &[(&["a:x"], 0.0)], &[(&["a:x"], 0.0)]];

#[test]
fn visits_match_the_posterior_with_an_ambiguous_anchor() {
    // A third example ties the two readings together, so that the chain can cross between them.
    let unsure: Toy = &[(&["a:x", "b:y"], 0.0)];
    let other: Toy = &[(&["b:x", "a:y"], 0.0)];
    check_posterior(&[AMBIGUOUS[0], AMBIGUOUS[1], unsure, other], &Settings::default());
}

#[test]
fn visits_match_the_posterior_with_a_rule_used_twice() {
    check_posterior(&REPEATED, &balanced(Prior::Normalised, 16.0));
}

#[test]
fn visits_match_the_posterior_where_the_cap_binds() {
    assert!(CAPPED[0][0].0.len() > MOST_PIECES + 1);
    check_posterior(&CAPPED, &balanced(Prior::Normalised, 0.8));
}

#[test]
fn visits_match_the_posterior_of_the_model_as_printed() {
    check_posterior(&CAPPED, &balanced(Prior::Paper, 3.8));
}

/// A rule's base probability is so small that it hardly ever has two tables, so the tests above say little of seatings.
#[test]
fn tables_match_the_posterior_where_the_base_is_large() {
    const CUSTOMERS: usize = 6;
    const MOVES: u32 = 100_000;
    let (lower, upper, base) = (3.0, 2.0, 0.25_f64);
    let mut franchise = Franchise::default();
    let parent = franchise.dish(Some((Symbol(1), upper)), Symbol(1), |_| ([], base.ln()));
    let dish = franchise.dish(Some((Symbol(2), lower)), Symbol(2), |_| ([parent, parent], 0.0));
    let mut random = stream(0, 0, ExampleId(0));
    let mut visits = [0.0; CUSTOMERS + 1];
    (0..CUSTOMERS).for_each(|_| franchise.enrol(dish, 1));
    for _ in 0..MOVES {
        franchise.exchange([dish].into_iter(), [dish].into_iter(), 0.0, &mut random);
        visits[franchise.counts()[0].2 as usize] += 1.0 / f64::from(MOVES);
    }

    let joint = |tables: usize| {
        let sent = 2 * tables;
        stirling(CUSTOMERS, tables) * lower.powi(tables as i32) * rising(upper * base, sent) / rising(upper, sent)
    };
    let total: f64 = (0..=CUSTOMERS).map(joint).sum();
    let distance: f64 = (0..=CUSTOMERS).map(|tables| (joint(tables) / total - visits[tables]).abs() / 2.0).sum();
    assert!(distance < 0.02, "the total variation distance is {distance}");
}

#[test]
fn adding_and_removing_an_example_restores_every_count() {
    let mut sampler = fresh(&[REPEATED[0], AMBIGUOUS[0]], &Settings::default());
    let before = (sampler.franchise.counts(), sampler.franchise.log_likelihood());
    sampler.add(ExampleId(9), &build(&[(&["c:z", "d:w"], 0.0)]));
    assert_ne!(sampler.franchise.counts(), before.0);
    sampler.remove(ExampleId(9));
    assert_eq!((sampler.franchise.counts(), sampler.franchise.log_likelihood()), before);

    (0..50).for_each(|_| drop(run_epoch(&mut sampler)));
    sampler.remove(ExampleId(0));
    sampler.remove(ExampleId(1));
    assert_eq!(sampler.franchise.counts(), []);
}

#[test]
fn training_repairs_wrong_initial_alignments() {
    let sure: Toy = &[(&["a:x", "b:y"], 0.0)];
    let wrong_first: Toy = &[(&["b:x", "a:y"], 0.0), (&["a:x", "b:y"], -1.0)];
    let mut sampler = fresh(&[[sure; 10], [wrong_first; 10], [sure; 10]].concat(), &Settings::default());
    assert!((10..20).all(|id| sampler.posterior(ExampleId(id)).unwrap().candidate == 0));
    let last = (0..100).map(|_| run_epoch(&mut sampler)).last().unwrap();
    assert!(last[10..20].iter().all(|choice| choice.0 == 1));
}

#[test]
fn a_rule_never_spans_a_piece_that_may_not_join() {
    let mut pieces = build(&[(&["a:x", "b:y", "c:z", "d:w", "e:v"], 0.0)]).remove(0).pieces;
    pieces[4].may_join = false;
    let fragments: Vec<_> = fragments_at(&pieces, 0).into_iter().map(|members| members.to_vec()).collect();
    assert_eq!(fragments, [vec![0], vec![0, 1], vec![0, 1, 2], vec![0, 1, 2, 3]]);
}

#[test]
fn a_piece_with_many_sites_has_few_fragments_and_the_whole_is_one() {
    let mut pieces = vec![Piece { may_join: true, ..Piece::default() }; 21];
    pieces[0].children = (1..21).collect();
    let fragments = fragments_at(&pieces, 0);
    assert!(fragments.len() < 100);
    assert_eq!(fragments.last().unwrap().len(), 21);
}

#[test]
fn a_checkpoint_is_taken_up_only_by_the_same_candidates() {
    let (settings, long) = (Settings::default(), CAPPED[0]);
    let mut trained = fresh(&[long; 60], &settings);
    let mut run = trained.start(Some(20));
    while !matches!(trained.step(&mut run), Step::Finished(StopReason::EpochLimit)) {}
    let checkpoint = trained.checkpoint();
    assert_eq!(checkpoint.epoch(), 20);
    assert!(trained.posterior(ExampleId(0)).unwrap().cuts.contains(&false));
    assert_eq!(sampler(&[long; 60], &settings, &checkpoint).checkpoint(), checkpoint);
    let other: Toy = &[(&["a:y", "b:y", "a:x", "b:y", "c:z"], 0.0)];
    assert_eq!(sampler(&[other], &settings, &checkpoint).posterior(ExampleId(0)).unwrap().cuts, [true; 5]);
}

#[test]
fn the_aligned_start_joins_pieces_that_always_go_together_and_no_others() {
    let bound: [Toy; 2] = [&[(&["a:x", "b:y"], 0.0)], &[(&["c:z", "d:w"], 0.0)]];
    let crossed: [Toy; 2] = [&[(&["a:x", "d:w"], 0.0)], &[(&["c:z", "b:y"], 0.0)]];
    let is_cut = |toys: &[Toy], uses: usize| {
        let mut sampler = fresh(&toys.repeat(uses), &Settings::default());
        let before = sampler.franchise.log_likelihood();
        sampler.join_greedily();
        assert!(sampler.franchise.log_likelihood() >= before);
        sampler.posterior(ExampleId(0)).unwrap().cuts[1]
    };
    assert!(!is_cut(&bound, 50));
    assert!(is_cut(&[bound, crossed].concat(), 4));
}

#[test]
fn the_number_of_threads_changes_nothing() {
    let toys: Vec<Toy> = AMBIGUOUS.into_iter().chain(REPEATED).cycle().take(2048).collect();
    let train = |threads| {
        let mut sampler = fresh(&toys, &Settings { initialisation: Initialisation::Random, ..Settings::default() });
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| (0..2).map(|_| run_epoch(&mut sampler)).collect::<Vec<_>>())
    };
    assert_eq!(train(1), train(3));
}
