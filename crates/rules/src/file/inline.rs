//! Writing a wording into another, in the place of a site.

use super::{Segment, Wording};
use crate::source::{all_of, clauses, filtered, strongest};
use crate::{Expression, Locale, Value};

/// Replaces the site at this position, and returns how many segments now stand for it. The site has no argument, and no
/// filter but `cap`. Segments before it keep their positions. A wording that `is_inner` stands inside a sentence, where it
/// may need a space at its start.
pub fn fill_site(
    segments: &mut Vec<Segment>,
    site: usize,
    mut filler: Vec<Segment>,
    is_inner: bool,
    locale: &Locale,
) -> usize {
    if matches!(&segments[site], Segment::Site { filters: Some(_), .. }) {
        filler.iter_mut().find(|it| !is_empty(it)).into_iter().for_each(|first| capitalise(first, locale));
    }
    if filler.iter().all(is_empty) {
        filler = vec![Segment::Words(String::new())];
        close_gap(segments, site, is_inner);
    }
    // Two spaces that meet are one.
    if let (Some(Segment::Words(before)), Some(Segment::Words(first))) = (segments[..site].last_mut(), filler.first())
        && first.starts_with(' ')
    {
        before.truncate(before.trim_end_matches(' ').len());
    }
    let count = filler.len();
    segments.splice(site..=site, filler);
    count
}

impl Wording {
    /// Takes on the condition, the weight and the doubt of a wording whose words [were put into its own](fill_site).
    pub fn take_in(&mut self, filler: &Self) {
        let tests = [&self.when, &filler.when].into_iter().flat_map(|when| clauses(when.as_deref()));
        self.when = all_of(strongest(tests));
        self.says.extend(Vec::from_iter(filler.says.iter().filter(|column| !self.says.contains(column)).cloned()));
        self.weight *= filler.weight;
        self.back_off = self.back_off.max(filler.back_off);
        if filler.doubt > self.doubt {
            self.reason.clone_from(&filler.reason);
        }
        self.doubt = self.doubt.into_iter().chain(filler.doubt).reduce(|first, second| first + second - first * second);
        self.examples.retain(|example| filler.doubt.is_none() || filler.examples.contains(example));
    }
}

/// Drops the space that an empty wording at this site would leave over.
fn close_gap(segments: &mut [Segment], site: usize, is_inner: bool) {
    let (before, after) = segments.split_at_mut(site);
    let before = before.iter_mut().rfind(|it| !is_empty(it));
    match (before, after[1..].iter_mut().find(|it| !is_empty(it))) {
        (None, Some(Segment::Words(after))) if !is_inner => *after = after.trim_start_matches(' ').to_owned(),
        (Some(Segment::Words(before)), after) if before.ends_with(' ') => {
            let is_spaced = |it: &mut Segment| matches!(it, Segment::Words(it) if it.starts_with([' ', '\n', '.', ',', ';', ':', '!', '?']));
            if after.is_none_or(is_spaced) {
                before.pop();
            }
        }
        _ => {}
    }
}

fn is_empty(segment: &Segment) -> bool {
    matches!(segment, Segment::Words(words) if words.is_empty())
}

fn capitalise(segment: &mut Segment, locale: &Locale) {
    match segment {
        Segment::Words(words) => {
            let cap = Expression::parse("it|cap").ok().and_then(|it| it.write(&[Some(&Value::text(words))], locale));
            cap.into_iter().for_each(|capitalised| *words = capitalised);
        }
        Segment::Slot(slot) if !slot.ends_with("|cap") => *slot = filtered(slot, "cap"),
        Segment::Site { filters: filters @ None, .. } => *filters = Some("cap".into()),
        Segment::Site { filters: Some(filters), .. } if !filters.ends_with("cap") => filters.push_str("|cap"),
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_empty_wording_at_the_start_leaves_its_space_only_inside_a_sentence() {
        let filled = |is_inner| {
            let mut parts = crate::segments("{MaybeBalance} closed").unwrap();
            fill_site(&mut parts, 0, Vec::new(), is_inner, &Locale::default());
            String::from_iter(parts.iter().map(ToString::to_string))
        };
        assert_eq!([filled(true), filled(false)], [" closed", "closed"]);
    }
}
