//! Drops the tests of a condition that its other tests imply, so that a person has less to read.

use indexmap::IndexSet;

use super::{comparisons, lexemes};

/// A test that compares one side with another, such as `change >= 25`.
#[derive(Clone, Copy)]
struct Bound<'a> {
    left: &'a str,
    right: &'a str,
    /// Whether it holds where the left side is less, equal and greater.
    allows: [bool; 3],
}

impl<'a> Bound<'a> {
    fn of(test: &'a str) -> Option<Self> {
        let [it] = comparisons(test)[..] else { return None };
        let allows = match it.operator {
            "!=" => [true, false, true],
            operator => ['<', '=', '>'].map(|sign| operator.contains(sign)),
        };
        Some(Self { left: it.left, right: it.right, allows })
    }

    fn mirrored(self) -> Self {
        let [less, equal, greater] = self.allows;
        Self { left: self.right, right: self.left, allows: [greater, equal, less] }
    }

    fn implies(self, other: Self) -> bool {
        let numbers = self.right.parse::<f64>().ok().zip(other.right.parse::<f64>().ok());
        let [less, _, greater] = self.allows;
        match numbers {
            _ if self.left != other.left && !is_rounding(other.left, self.left, numbers) => false,
            Some((own, theirs)) if own > theirs => !less && other.allows[2],
            Some((own, theirs)) if own < theirs => !greater && other.allows[0],
            _ => self.right == other.right && self.allows.iter().zip(other.allows).all(|(&own, theirs)| theirs || !own),
        }
    }
}

/// Whether one side is the other with decimals rounded off, which cannot bridge the gap between these two numbers.
fn is_rounding(rounded: &str, exact: &str, numbers: Option<(f64, f64)>) -> bool {
    let decimals = rounded.strip_prefix(exact).and_then(|it| it.strip_prefix("|round(")?.strip_suffix(')'));
    decimals.is_some_and(|it| it.parse::<u8>().is_ok()) && numbers.is_some_and(|(a, b)| (a - b).abs() >= 1.0)
}

/// The tests that no other implies, in their order.
pub fn strongest<'a>(tests: impl Iterator<Item = &'a str>) -> IndexSet<&'a str> {
    let mut tests: IndexSet<&str> = tests.collect();
    let mut bounds = Vec::from_iter(tests.iter().map(|test| Bound::of(test)));
    for at in (0..tests.len()).rev() {
        let Some(weak) = bounds[at] else { continue };
        let mut others = bounds.iter().enumerate().filter(|&(other, _)| other != at).filter_map(|(_, it)| *it);
        if others.any(|strong| strong.implies(weak) || strong.mirrored().implies(weak)) {
            tests.shift_remove_index(at);
            bounds.remove(at);
        }
    }
    let lists = Vec::from_iter(tests.iter().filter_map(|test| list(test)));
    tests.retain(|test| {
        let is_narrower = |(name, items): &(&str, Vec<&str>), (own_name, own): &(&str, Vec<&str>)| {
            name == own_name && items.len() < own.len() && items.iter().all(|item| own.contains(item))
        };
        list(test).is_none_or(|own| !lists.iter().any(|other| is_narrower(other, &own)))
    });
    tests
}

/// The name and the items of a test such as `kind in ['oak', 'elm']`.
fn list(test: &str) -> Option<(&str, Vec<&str>)> {
    let texts = Vec::from_iter(lexemes(test).into_iter().map(|it| it.text));
    let [name, "in", "[", items @ .., "]"] = &texts[..] else { return None };
    let is_plain = items.iter().skip(1).step_by(2).all(|it| *it == ",");
    is_plain.then(|| (*name, items.iter().step_by(2).copied().collect()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_implied_tests_are_dropped() {
        let check = |when: &str, left: &str| assert_eq!(Vec::from_iter(strongest(when.split(", "))).join(", "), left);
        check("x != 0, x > 0, x >= 2.5, x < 31", "x >= 2.5, x < 31");
        check("x|round(1) != 0, x <= -20", "x <= -20");
        check("x|round(1) != 0, x > 0", "x|round(1) != 0, x > 0");
        check("a >= b, b < a, a > c", "b < a, a > c");
        check("x != 3, x > 0, y == 1, y > 0", "x != 3, x > 0, y == 1");
        let lists = ["x in ['a', 'b', 'c']", "x in ['a', 'c']", "y in ['a']", "x not in ['a']"];
        assert_eq!(Vec::from_iter(strongest(lists.into_iter())), lists[1..]);
    }
}
