//! Looking for a candidate in the texts. It is kept if it is found more often in its own text than in other rows'.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use sentplan_rules::{Kind, Value};

use super::text::{Haystack, fold};
use super::vocabulary::Candidate;
use super::writer::Writer;
use crate::corpus::{ColumnId, Corpus, Filter, Formula, Row, RowId};

/// A candidate and its forms are tried on this many rows before the rest are searched.
pub(super) const TRIAL_ROWS: usize = 300;
/// Of many rows, this many are searched for every form. The rest are only if they have none of the forms seen so far.
const THOROUGH_ROWS: usize = 24;
/// The log odds that a candidate needs: for a column, and for each step of cost.
const NEEDED: (f64, f64) = (0.5, 2.5);
/// A value is looked for in this many places of one text. Rivals for a place take time by the square of their number.
const MOST_PLACES: usize = 32;
/// Spaces that a locale puts into figures, and that texts have as one another.
const SPACES: [char; 3] = ['\u{202f}', '\u{a0}', ' '];

/// A place where a text may write a candidate.
#[derive(Clone, Debug)]
pub(super) struct Sighting {
    pub row: RowId,
    pub bytes: Range<usize>,
    /// A bit for each form that gives these very letters. There is none if only their case differs.
    pub forms: u128,
    /// Those that do so only with a capital for the start of a sentence.
    pub capitalised: u128,
}

/// A candidate that the texts have.
#[derive(Debug)]
pub(super) struct Found {
    pub candidate: Candidate,
    pub columns: Vec<ColumnId>,
    pub sightings: Vec<Sighting>,
    /// The share of the rows with a value whose texts have it.
    pub rate: f64,
}

pub(super) struct Search<'a> {
    pub corpus: &'a Corpus,
    pub texts: Vec<Haystack<'a>>,
    cap: Filter,
    /// The words for the numbers from 0.
    number_words: Vec<String>,
}

impl<'a> Search<'a> {
    pub fn new(corpus: &'a Corpus) -> Self {
        let words = Filter::new("words");
        let word = |number: i32| words.apply(&Value::Number(number.into()), &corpus.locale);
        Self {
            corpus,
            texts: corpus.entries.iter().map(|entry| Haystack::new(entry.text())).collect(),
            cap: Filter::new("cap"),
            number_words: (0..=20).map_while(word).map(|word| fold(&word)).collect(),
        }
    }

    /// A text that has nothing to do with a row. Neighbours in a sorted table are too alike.
    fn other_text(&self, row: &Row) -> &Haystack<'a> {
        &self.texts[self.other(row)]
    }

    fn other(&self, row: &Row) -> usize {
        (row.entry + 1 + self.texts.len() / 3) % self.texts.len()
    }

    /// Looks in every `step`th example.
    pub fn find(&self, mut candidate: Candidate, step: usize) -> Option<Found> {
        let value = self.corpus.formula(candidate.expression(&candidate.value, 0))?;
        let columns = value.columns.clone();
        let whole = |row: &Row| row.value(columns[0])?.as_text().map(str::to_owned);
        let is_whole =
            |row: &Row| candidate.value.contains(".split(") && whole(row) == value.write(row, &self.corpus.locale);
        let has_value = |(_, row): &(RowId, &Row)| columns.iter().any(|&it| row.value(it).is_some()) && !is_whole(row);
        let rows: Vec<_> =
            self.corpus.rows_with(&columns).filter(|(_, row)| row.entry % step == 0).filter(has_value).collect();
        let trial: Vec<_> = rows.iter().copied().step_by(rows.len().div_ceil(TRIAL_ROWS).max(1)).collect();
        if candidate.is_screened && !self.has_its_digits(&candidate, &trial) {
            return None;
        }
        let (mut forms, listed) = (self.forms_from(0, &candidate), candidate.forms.len());
        if candidate.seen_forms.is_none() && columns.iter().any(|&it| self.corpus.column(it).kind != Kind::Text) {
            self.vary_spaces(&mut candidate, &forms, &trial);
            forms.extend(self.forms_from(listed, &candidate));
        }
        let mut writer = Writer {
            forms,
            is_zero: self.corpus.formula(format!("{} == 0", candidate.value)).filter(|_| candidate.is_screened),
            tried: u128::MAX,
        };
        // One form of a time may be a part of another, as "6" is of "6 AM", so to find one is no cause to stop looking.
        let has_clock = matches!(self.corpus.column(columns[0]).kind, Kind::Time | Kind::DateTime);
        if trial.len() > 2 * THOROUGH_ROWS && candidate.seen_forms.is_none() && !has_clock {
            writer.tried = self.forms_in_use(&writer, &trial)?;
        }

        let (mut sightings, mut given, mut chance, mut tried) = (Vec::new(), 0, 0, 0);
        for &(id, row) in &trial {
            let written = writer.write(row, &self.corpus.locale);
            given += usize::from(!written.is_empty());
            // Another row with the same value is no test of chance.
            let other = &self.corpus.entries[self.other(row)];
            if !other
                .rows
                .iter()
                .any(|&it| columns.iter().all(|&column| self.corpus.row(it).value(column) == row.value(column)))
            {
                let found = self.look(id, &written, self.other_text(row));
                chance += usize::from(found.iter().any(|(_, ending)| ending.is_empty()));
                tried += usize::from(!written.is_empty());
            }
            sightings.extend(self.look(id, &written, &self.texts[row.entry]));
        }
        let found = count_rows(&self.without_fused(sightings.clone(), &columns));
        let is_column = candidate.cost == 0.0 && self.is_plainly_copied(&columns, &trial, found, given);
        // "55 minutes" is no sign that 75 would be written "1 hour 15 minutes".
        let is_plain = |(it, _): &(Sighting, &str)| {
            let row = self.corpus.row(it.row);
            row.value(columns[0])
                .is_some_and(|value| self.texts[row.entry].text[it.bytes.clone()].starts_with(&format!("{value} ")))
        };
        if found == 0
            || (candidate.forms[0].starts_with("duration") && sightings.iter().all(is_plain))
            || !(is_column || surprise((found, given), (chance, tried)) > NEEDED.0 + NEEDED.1 * candidate.cost)
        {
            return None;
        }
        if trial.len() < rows.len() {
            writer.tried = forms_of(&sightings);
            let needed = needed_forms(&sightings);
            let look = |&(id, row): &(RowId, &Row)| {
                let look =
                    |forms| self.look(id, &writer.write_in(forms, row, &self.corpus.locale), &self.texts[row.entry]);
                Some(look(needed))
                    .filter(|found| !found.is_empty() || needed == writer.tried)
                    .unwrap_or_else(|| look(writer.tried))
            };
            sightings = rows.iter().flat_map(look).collect();
        }
        candidate.seen_forms = Some(forms_of(&sightings));
        let sightings = self.without_fused(sightings, &columns);
        Some(Found { candidate, columns, sightings, rate: found as f64 / given as f64 })
    }

    /// A bit for each form that the texts of these rows have, or `None` if they have none.
    fn forms_in_use(&self, writer: &Writer, rows: &[(RowId, &Row)]) -> Option<u128> {
        let mut seen = None;
        for (at, &(id, row)) in rows.iter().enumerate() {
            let look = |forms| self.look(id, &writer.write_in(forms, row, &self.corpus.locale), &self.texts[row.entry]);
            let has_known_form = |seen| look(seen).iter().any(|(sighting, _)| sighting.forms != 0);
            if at < THOROUGH_ROWS || !seen.is_some_and(has_known_form) {
                let sightings = look(u128::MAX);
                seen = if sightings.is_empty() { seen } else { Some(seen.unwrap_or(0) | forms_of(&sightings)) };
            }
        }
        seen
    }

    /// A column's own words need no statistics, which one example or a column of one value would not give.
    fn is_plainly_copied(&self, columns: &[ColumnId], rows: &[(RowId, &Row)], found: usize, given: usize) -> bool {
        let values = || rows.iter().filter_map(|(_, row)| row.value(columns[0]));
        let is_long = |value: &Value| value.to_string().chars().count() > 1;
        match self.corpus.column(columns[0]).kind {
            Kind::Number => 10 * found >= 9 * given && (given < 5 || values().collect::<FxHashSet<_>>().len() > 2),
            _ => values().all(is_long) || found == given,
        }
    }

    fn has_its_digits(&self, candidate: &Candidate, rows: &[(RowId, &Row)]) -> bool {
        let Some(formula) = self.corpus.formula(&candidate.value) else { return false };
        let has = |text: &Haystack, number: f64| {
            let word = self.number_words.get(number.abs() as usize).filter(|_| number.fract() == 0.0);
            text.has_digits_of(number) || word.is_some_and(|word| text.find(word).any(|(_, ending)| ending.is_empty()))
        };
        let (mut found, mut chance, mut given) = (0, 0, 0);
        for (_, row) in rows {
            let Some(number) = formula.evaluate(row, &self.corpus.locale).and_then(|it| it.to_f64()) else { continue };
            given += 1;
            found += usize::from(has(&self.texts[row.entry], number));
            chance += usize::from(has(self.other_text(row), number));
        }
        surprise((found, given), (chance, given)) > NEEDED.0 + candidate.cost
    }

    /// The forms from the `first` on that are still worth trying, with their positions.
    fn forms_from(&self, first: usize, candidate: &Candidate) -> Vec<(usize, Formula)> {
        (first..candidate.forms.len().min(128))
            .filter(|form| candidate.seen_forms.is_none_or(|seen| seen >> form & 1 == 1))
            .filter_map(|form| Some((form, self.corpus.formula(candidate.expression(&candidate.value, form))?)))
            .collect()
    }

    fn vary_spaces(&self, candidate: &mut Candidate, forms: &[(usize, Formula)], rows: &[(RowId, &Row)]) {
        // The extremes have the longest figures.
        let value = self.corpus.formula(&candidate.value);
        let valued =
            || rows.iter().filter_map(|&(_, row)| Some((value.as_ref()?.evaluate(row, &self.corpus.locale)?, row)));
        let extremes = [valued().max_by(|a, b| a.0.cmp(&b.0)), valued().min_by(|a, b| a.0.cmp(&b.0))];
        for &(form, ref formula) in forms {
            let written = extremes.iter().flatten().filter_map(|(_, row)| formula.write(row, &self.corpus.locale));
            let Some(space) = written.flat_map(|it| it.chars().find(|it| SPACES[..2].contains(it))).next() else {
                continue;
            };
            for other in SPACES.into_iter().filter(|&other| other != space) {
                candidate.forms.push(format!("{}|replace('{space}', '{other}')", candidate.forms[form]));
            }
        }
    }

    fn look(&self, row: RowId, written: &[(String, u128)], text: &Haystack<'a>) -> Vec<(Sighting, &'a str)> {
        let mut found: Vec<(Sighting, &str)> = Vec::new();
        for (bytes, ending) in
            written.iter().flat_map(|(it, _)| text.find(&fold(it)).take(MOST_PLACES).collect::<Vec<_>>())
        {
            if found.iter().any(|(known, _)| known.bytes == bytes) {
                continue;
            }
            let (letters, may_be_capital) = (&text.text[bytes.clone()], text.starts_sentence(bytes.start));
            let (mut forms, mut capitalised) = (0, 0);
            for (it, its_forms) in written {
                if it == letters {
                    forms |= its_forms;
                } else if may_be_capital && self.cap.on_text(it, &self.corpus.locale).as_deref() == Some(letters) {
                    capitalised |= its_forms;
                }
            }
            // Many languages have their word for "one" as an article too. Where it is a count, it becomes a wording.
            if !self.corpus.is_english()
                && letters.chars().all(char::is_alphabetic)
                && written.iter().any(|(it, _)| it == "1")
            {
                continue;
            }
            // One or two letters in another case are another word.
            let is_as_given = written.first().is_some_and(|(it, _)| it == letters);
            if is_as_given || letters.chars().count() > 2 || letters.contains(|it: char| it.is_ascii_digit()) {
                found.push((Sighting { row, bytes, forms: forms | capitalised, capitalised }, ending));
            }
        }
        found
    }

    /// Drops the sightings that run on into a word, unless other values take the same ending.
    fn without_fused(&self, sightings: Vec<(Sighting, &str)>, columns: &[ColumnId]) -> Vec<Sighting> {
        let letters = |it: &Sighting| fold(&self.texts[self.corpus.row(it.row).entry].text[it.bytes.clone()]);
        let mut stems: FxHashMap<&str, FxHashSet<String>> = FxHashMap::default();
        for (sighting, ending) in sightings.iter().filter(|(it, ending)| !ending.is_empty() && it.bytes.len() > 2) {
            stems.entry(ending).or_default().insert(letters(sighting));
        }
        let is_text = columns.iter().all(|&column| self.corpus.column(column).kind == Kind::Text);
        let is_shared = |ending: &str| stems.get(ending).is_some_and(|stems| stems.len() > 1);
        // Where several endings are shared, the column inflects, and a short rare one is no accident either.
        let inflects = stems.keys().filter(|ending| is_shared(ending)).count() > 1;
        let is_ending = |ending: &str| is_text && (is_shared(ending) || (inflects && ending.chars().count() <= 2));
        sightings.into_iter().filter(|(_, ending)| ending.is_empty() || is_ending(ending)).map(|(it, _)| it).collect()
    }
}

/// The forms of some sightings, and the first form, by which a value is found in another case.
fn forms_of(sightings: &[(Sighting, &str)]) -> u128 {
    sightings.iter().fold(1, |seen, (sighting, _)| seen | sighting.forms)
}

/// The same without each form that only fits where another one does. Of forms that fit the same places, the first stays.
fn needed_forms(sightings: &[(Sighting, &str)]) -> u128 {
    let masks: FxHashSet<u128> = sightings.iter().map(|(sighting, _)| sighting.forms).collect();
    let companions =
        |form: u32| masks.iter().filter(|&mask| mask >> form & 1 == 1).fold(u128::MAX, |all, mask| all & mask);
    let is_covered =
        |form: u32, by: u32| companions(form) >> by & 1 == 1 && (by < form || companions(by) >> form & 1 == 0);
    let seen = Vec::from_iter((0..128).filter(|form| masks.iter().any(|mask| mask >> form & 1 == 1)));
    seen.iter().filter(|&&form| !seen.iter().any(|&by| is_covered(form, by))).fold(1, |needed, form| needed | 1 << form)
}

fn count_rows(sightings: &[Sighting]) -> usize {
    sightings.chunk_by(|first, second| first.row == second.row).count()
}

/// The log of how much likelier `found` of `given` rows are at their own rate than at that of `chance`.
fn surprise((found, given): (usize, usize), (chance, tried): (usize, usize)) -> f64 {
    let (found, given) = (found as f64, given as f64);
    let (own, usual) = (found / given, (chance as f64 + 0.3) / (tried as f64 + 1.0));
    if found == 0.0 || own <= usual {
        return 0.0;
    }
    found * (own / usual).ln() + if own < 1.0 { (given - found) * ((1.0 - own) / (1.0 - usual)).ln() } else { 0.0 }
}
