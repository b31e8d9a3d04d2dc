//! A hierarchy of Dirichlet processes, as a Chinese restaurant franchise (equation 1).
//!
//! A restaurant is a process, and a dish is something that it can draw. Opening a table for a dish draws that dish's
//! parents from their own restaurants, which is how a base distribution is a product of other processes. All
//! probabilities are logarithms.

use rand::{Rng, RngExt};
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::piece::Symbol;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct DishId(u32);

#[derive(Clone, Debug, PartialEq)]
struct Restaurant {
    concentration: f64,
    customers: u32,
    /// As [`Dish::uses`].
    uses: u32,
}

#[derive(Clone, Debug, PartialEq)]
struct Dish {
    /// `None` for a bundle: a product of its parents, with no process of its own.
    restaurant: Option<u32>,
    parents: SmallVec<[DishId; 4]>,
    /// The factor of the base probability that no parent accounts for. For a bundle, an estimate of the whole product.
    factor: f64,
    customers: u32,
    /// How many tables there are of each size, by rising size (Blunsom et al. 2009).
    tables: SmallVec<[(u32, u32); 2]>,
    /// The customers that it would have if every dish had one table. Proposals read this, as it needs no seating.
    uses: u32,
}

/// A table of a dish went from one size to another. Size 0 is no table.
#[derive(Clone, Copy, Debug)]
struct Move {
    dish: DishId,
    from: u32,
    to: u32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Franchise {
    restaurants: Vec<Restaurant>,
    dishes: Vec<Dish>,
    restaurant_ids: FxHashMap<Symbol, u32>,
    dish_ids: FxHashMap<Symbol, DishId>,
    /// The moves of the exchange that is under way.
    journal: Vec<Move>,
}

/// Remembers each probability, since the examples of a batch share most of their dishes.
pub(super) struct Proposer<'a> {
    franchise: &'a Franchise,
    known: FxHashMap<DishId, f64>,
}

/// A process, by name and concentration.
pub(super) type Process = (Symbol, f64);

impl Franchise {
    /// Finds a dish, or adds it with the parents and the factor that `base` gives.
    pub fn dish<Parents: IntoIterator<Item = DishId>>(
        &mut self,
        process: Option<Process>,
        name: Symbol,
        base: impl FnOnce(&mut Self) -> (Parents, f64),
    ) -> DishId {
        let key = process.map_or(Symbol::NONE, |(name, _)| name).then(name);
        if let Some(&id) = self.dish_ids.get(&key) {
            return id;
        }
        let restaurant = process.map(|(name, concentration)| {
            *self.restaurant_ids.entry(name).or_insert_with(|| {
                self.restaurants.push(Restaurant { concentration, customers: 0, uses: 0 });
                self.restaurants.len() as u32 - 1
            })
        });
        let (parents, factor) = base(self);
        let parents: SmallVec<_> = parents.into_iter().collect();
        let factor = if process.is_some() { factor } else { self.estimate_all(&parents) };
        let id = DishId(self.dishes.len() as u32);
        self.dishes.push(Dish { restaurant, parents, factor, customers: 0, tables: SmallVec::new(), uses: 0 });
        self.dish_ids.insert(key, id);
        id
    }

    /// Brings the bundles' estimates up to date. They only steer proposals, so a run holds them fixed.
    pub fn estimate_bundles(&mut self) {
        for index in 0..self.dishes.len() {
            if self.dishes[index].restaurant.is_none() {
                self.dishes[index].factor = self.estimate_all(&self.dishes[index].parents);
            }
        }
    }

    /// The probability of some draws at the present seating, as if they were independent.
    pub fn estimate_all(&self, dishes: &[DishId]) -> f64 {
        let estimate = |&id: &DishId| {
            self.predict(id, |dish, restaurant| (dish.customers, restaurant.customers), |it| self.estimate_all(it))
        };
        dishes.iter().map(estimate).sum()
    }

    /// Equation 1, with the counts that `counts` picks, given the probability of a dish's parents.
    fn predict(
        &self,
        id: DishId,
        counts: impl FnOnce(&Dish, &Restaurant) -> (u32, u32),
        parents: impl FnOnce(&[DishId]) -> f64,
    ) -> f64 {
        let dish = &self.dishes[id.0 as usize];
        let Some(restaurant) = dish.restaurant else { return dish.factor };
        let restaurant = &self.restaurants[restaurant as usize];
        let (own, all) = counts(dish, restaurant);
        mix(own, all, restaurant.concentration, dish.factor + parents(&dish.parents))
    }

    /// The probabilities that proposals give dishes, for as long as no count changes.
    pub fn proposer(&self) -> Proposer<'_> {
        Proposer { franchise: self, known: FxHashMap::with_capacity_and_hasher(1024, FxBuildHasher) }
    }

    /// Counts one use more or less, for [`Self::proposer`].
    pub fn count_use(&mut self, id: DishId, change: i32) {
        let dish = &mut self.dishes[id.0 as usize];
        let Some(restaurant) = dish.restaurant else { return };
        let was_used = dish.uses > 0;
        dish.uses = dish.uses.wrapping_add_signed(change);
        let restaurant = &mut self.restaurants[restaurant as usize];
        restaurant.uses = restaurant.uses.wrapping_add_signed(change);
        if was_used != (dish.uses > 0) {
            dish.parents.clone().into_iter().for_each(|parent| self.count_use(parent, change));
        }
    }

    /// Adds or takes away one draw, both from the seating and from the counts that proposals read.
    pub fn enrol(&mut self, id: DishId, change: i32) {
        self.admit(id, change);
        self.count_use(id, change);
    }

    /// Adds or takes away one customer at the largest table, so that the one exactly undoes the other.
    fn admit(&mut self, id: DishId, change: i32) {
        let dish = &self.dishes[id.0 as usize];
        let (from, parents) = (dish.tables.last().map_or(0, |&(size, _)| size), dish.parents.clone());
        let to = from.saturating_add_signed(change);
        if dish.restaurant.is_some() {
            self.apply(Move { dish: id, from, to });
        }
        if from == 0 || to == 0 {
            parents.into_iter().for_each(|parent| self.admit(parent, change));
        }
    }

    /// A Metropolis-Hastings step from some draws to others, given how much likelier proposals make the old ones.
    /// Returns whether it was accepted. If not, every table is as it was.
    pub fn exchange(
        &mut self,
        old: impl DoubleEndedIterator<Item = DishId>,
        new: impl Iterator<Item = DishId>,
        proposal_ratio: f64,
        random: &mut impl Rng,
    ) -> bool {
        self.journal.clear();
        let old: f64 = old.rev().map(|dish| self.unseat(dish, random)).sum();
        let new: f64 = new.map(|dish| self.seat(dish, random)).sum();
        let is_accepted = random.random::<f64>().ln() < new - old + proposal_ratio;
        while let Some(Move { dish, from, to }) = self.journal.pop().filter(|_| !is_accepted) {
            self.apply(Move { dish, from: to, to: from });
        }
        is_accepted
    }

    /// Seats a customer at random. Returns the importance weight: the probability of this seating under the model, over the
    /// probability with which it was chosen here.
    fn seat(&mut self, id: DishId, random: &mut impl Rng) -> f64 {
        let dish = &self.dishes[id.0 as usize];
        let Some(restaurant) = dish.restaurant else { return self.seat_parents(id, random) };
        let Restaurant { concentration, customers, .. } = self.restaurants[restaurant as usize];
        let parents = self.estimate_all(&dish.parents);
        let weight = mix(dish.customers, customers, concentration, dish.factor + parents);
        let mass = f64::from(dish.customers) + concentration * (dish.factor + parents).exp();
        let from = dish.table_at(random.random::<f64>() * mass);
        self.shift(Move { dish: id, from, to: from + 1 });
        if from == 0 { weight + self.seat_parents(id, random) - parents } else { weight }
    }

    fn seat_parents(&mut self, id: DishId, random: &mut impl Rng) -> f64 {
        let count = self.dishes[id.0 as usize].parents.len();
        (0..count).map(|index| self.seat(self.dishes[id.0 as usize].parents[index], random)).sum()
    }

    /// Takes away any one customer of a dish. Returns the weight that [`Self::seat`] would give for putting it back.
    fn unseat(&mut self, id: DishId, random: &mut impl Rng) -> f64 {
        let dish = &self.dishes[id.0 as usize];
        let Some(restaurant) = dish.restaurant else { return self.unseat_parents(id, random) };
        let from = dish.table_at(f64::from(random.random_range(0..dish.customers)));
        self.shift(Move { dish: id, from, to: from - 1 });
        let closed = (from == 1).then(|| self.unseat_parents(id, random));
        let dish = &self.dishes[id.0 as usize];
        let Restaurant { concentration, customers, .. } = self.restaurants[restaurant as usize];
        let parents = self.estimate_all(&dish.parents);
        mix(dish.customers, customers, concentration, dish.factor + parents) + closed.map_or(0.0, |it| it - parents)
    }

    fn unseat_parents(&mut self, id: DishId, random: &mut impl Rng) -> f64 {
        let count = self.dishes[id.0 as usize].parents.len();
        (0..count).rev().map(|index| self.unseat(self.dishes[id.0 as usize].parents[index], random)).sum()
    }

    fn shift(&mut self, change: Move) {
        self.apply(change);
        self.journal.push(change);
    }

    fn apply(&mut self, Move { dish, from, to }: Move) {
        let dish = &mut self.dishes[dish.0 as usize];
        if let Some(index) = dish.tables.iter().position(|&(size, _)| size == from) {
            dish.tables[index].1 -= 1;
            if dish.tables[index].1 == 0 {
                dish.tables.remove(index);
            }
        }
        match dish.tables.binary_search_by_key(&to, |&(size, _)| size) {
            Ok(index) => dish.tables[index].1 += 1,
            Err(index) if to > 0 => dish.tables.insert(index, (to, 1)),
            Err(_) => {}
        }
        dish.customers = dish.customers + to - from;
        if let Some(restaurant) = dish.restaurant {
            let restaurant = &mut self.restaurants[restaurant as usize];
            restaurant.customers = restaurant.customers + to - from;
        }
    }

    /// The joint probability of all draws and seatings.
    pub fn log_likelihood(&self) -> f64 {
        let rising = |start: f64, count: u32| libm::lgamma(start + f64::from(count)) - libm::lgamma(start);
        let used = self.restaurants.iter().filter(|restaurant| restaurant.customers > 0);
        let mut total: f64 = used.map(|restaurant| -rising(restaurant.concentration, restaurant.customers)).sum();
        for dish in self.dishes.iter().filter(|dish| dish.customers > 0) {
            let Some(restaurant) = dish.restaurant else { continue };
            let opening = self.restaurants[restaurant as usize].concentration.ln() + dish.factor;
            for &(size, count) in &dish.tables {
                total += f64::from(count) * (opening + if size > 2 { libm::lgamma(f64::from(size)) } else { 0.0 });
            }
        }
        total
    }

    /// The customers, tables and uses of each dish that has any, after checking them against each other.
    #[cfg(test)]
    pub fn counts(&self) -> Vec<(DishId, u32, u32, u32)> {
        let mut sent = vec![0; self.dishes.len()];
        let mut seated = vec![0; self.restaurants.len()];
        let mut counts = Vec::new();
        for (index, dish) in self.dishes.iter().enumerate().rev() {
            let tables = dish.restaurant.map_or(sent[index], |_| dish.tables.iter().map(|(_, count)| count).sum());
            dish.parents.iter().for_each(|parent| sent[parent.0 as usize] += tables);
            let Some(restaurant) = dish.restaurant else { continue };
            assert_eq!(dish.customers, dish.tables.iter().map(|(size, count)| size * count).sum::<u32>());
            assert!(sent[index] == 0 || sent[index] == dish.customers, "each table below sends one customer");
            seated[restaurant as usize] += dish.customers;
            if dish.customers + dish.uses > 0 {
                counts.push((DishId(index as u32), dish.customers, tables, dish.uses));
            }
        }
        assert!(self.restaurants.iter().map(|restaurant| restaurant.customers).eq(seated));
        counts
    }
}

impl Proposer<'_> {
    pub fn probability(&mut self, id: DishId) -> f64 {
        if let Some(&known) = self.known.get(&id) {
            return known;
        }
        let franchise = self.franchise;
        let parents = |parents: &[DishId]| parents.iter().map(|&parent| self.probability(parent)).sum();
        let probability = franchise.predict(id, |dish, restaurant| (dish.uses, restaurant.uses), parents);
        self.known.insert(id, probability);
        probability
    }
}

impl Dish {
    /// The size of the table of the customer at this position, or 0 past the last one.
    fn table_at(&self, mut position: f64) -> u32 {
        let found = self.tables.iter().find(|&&(size, count)| {
            position -= f64::from(size * count);
            position < 0.0
        });
        found.map_or(0, |&(size, _)| size)
    }
}

/// Equation 1.
fn mix(own: u32, all: u32, concentration: f64, base: f64) -> f64 {
    let total = f64::from(all) + concentration;
    if own == 0 {
        base + (concentration / total).ln()
    } else {
        ((f64::from(own) + concentration * base.exp()) / total).ln()
    }
}
