//! Which states a beam keeps.
//!
//! The states of one level have said equally many nodes, but not the same ones. So each node has a price, which is the
//! least that any wording asks for it, and a state is credited with the prices of those that it has said.

use smallvec::SmallVec;

use super::nodes::Nodes;
use super::sites::{Opening, Prospect};
use super::state::StateId;
use super::{Cost, Search};

#[derive(Default)]
pub(super) struct Prices {
    by_node: Vec<Option<f64>>,
    /// How many offers have been taken into account.
    offer_count: usize,
}

impl Prices {
    fn of(&self, nodes: &impl Nodes) -> f64 {
        nodes.each().filter_map(|node| self.by_node[node as usize]).sum()
    }
}

impl<S: Nodes> Search<'_, S> {
    /// Takes in the offers that are new. Only those of lists and chains count, as they include the cost of joining.
    fn update_prices(&mut self) {
        self.prices.by_node.resize(self.plan.nodes.len(), None);
        for id in std::mem::replace(&mut self.prices.offer_count, self.offers.len())..self.offers.len() {
            if self.sites_of(id as u32).iter().any(|site| site.opening != Opening::Goal) {
                let prospect = &self.offers[id].prospect;
                let each = prospect.least / f64::from(prospect.sure.size());
                for node in prospect.sure.each() {
                    let price = &mut self.prices.by_node[node as usize];
                    *price = Some(price.map_or(each, |known| known.min(each)));
                }
            }
        }
    }

    /// Puts the states first whose best derivations promise most.
    pub(super) fn sort_by_promise(&mut self, states: &mut [StateId]) {
        self.update_prices();
        // In a long plan they have most nodes in common, so only the differences from one of them are added up.
        let Some(common) = states.first().map(|&first| &self.state(first).0.said) else { return };
        states.sort_by_cached_key(|&state| {
            let (state, vertex) = self.state(state);
            let Prospect { sure, least, .. } = self.ahead(state.next);
            let said = state.said.or(&sure);
            let weight = least - self.prices.of(&said.without(common)) + self.prices.of(&common.without(&said));
            (
                state.progress(),
                (self.out.forest.cost(self.out.forest.best(vertex)) + Cost { weight, ..Cost::default() }).key(),
            )
        });
    }

    /// Keeps the best endings for each number of nodes said.
    pub(super) fn narrow_endings(&mut self, finished: &mut SmallVec<[StateId; 4]>) {
        let (most, all) = (self.effort.most_endings(), finished.len());
        if all > most {
            self.sort_by_promise(finished);
            let (mut before, mut count) = (None, 0);
            finished.retain(|state| {
                let progress = Some(self.state(*state).0.progress());
                count = if std::mem::replace(&mut before, progress) == progress { count + 1 } else { 0 };
                count < most
            });
            self.effort.was_cut |= finished.len() < all;
        }
    }
}
