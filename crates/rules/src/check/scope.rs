//! The names that a file's expressions may use.
//!
//! In a file of rows they are its columns. In a file of nested plans a name may also be a pattern's variable, or a key
//! that only the plan has, so an unknown name is at most a likely slip.

use std::collections::HashSet;

use indexmap::IndexMap;

use super::{MOST_FAULTS, did_you_mean};
use crate::expression::{Kinds, Known};
use crate::{Column, Expression, Fault, Kind, Locale, Place, RuleFile, Segment, segments};

pub(super) struct Scope<'a> {
    file: &'a RuleFile,
    locale: Locale,
    /// The columns that have been declared so far.
    columns: IndexMap<&'a str, Known<'a>>,
    /// The variables of all patterns. `None` in a file of rows.
    variables: Option<HashSet<String>>,
    /// The names that are neither, with where each is first used and how often.
    undeclared: IndexMap<String, (Option<Place>, usize)>,
}

pub(super) fn variables(pattern: &str) -> Result<Vec<String>, String> {
    crate::pattern_variables(pattern).map_err(|error| error.to_string())
}

impl<'a> Scope<'a> {
    pub(super) fn new(file: &'a RuleFile, locale: Locale) -> Self {
        let wordings = || file.rules.values().flatten();
        let moves = |part: Segment| matches!(part, Segment::Site { argument: Some(_), .. });
        let is_nested = file.has_patterns() || wordings().flat_map(|it| segments(&it.say)).flatten().any(moves);
        let variables =
            is_nested.then(|| wordings().filter_map(|it| variables(it.plan.as_ref()?).ok()).flatten().collect());
        Self { file, locale, columns: IndexMap::new(), variables, undeclared: IndexMap::new() }
    }

    pub(super) fn declare(&mut self, name: &'a str, column: &'a Column, kinds: Kinds) {
        let is_flag = column.kind == Some(Kind::Flag);
        let values = if is_flag { ["yes", "no"].into() } else { column.values.iter().map(String::as_str).collect() };
        // A variable may have a column's name and hold something else, and a key that repeats is a list.
        let known = match &self.variables {
            Some(variables) if variables.contains(name) => Kinds::ANY.into(),
            Some(_) => Known { kinds: kinds.or(Kinds::LIST), values, is_flag },
            None => Known { kinds, values, is_flag },
        };
        self.columns.insert(name, known);
    }

    /// Parses and checks an expression.
    pub(super) fn kinds(&mut self, source: &str) -> Result<Kinds, String> {
        self.infer(&Expression::parse(source).map_err(|error| error.to_string())?)
    }

    pub(super) fn infer(&mut self, expression: &Expression) -> Result<Kinds, String> {
        self.infer_with(expression, 0)
    }

    pub(super) fn site_filters(&mut self, filters: &str) -> Result<Kinds, String> {
        self.infer_with(
            &Expression::parse("it").and_then(|it| it.with_form(filters)).map_err(|error| error.to_string())?,
            1,
        )
    }

    /// So many of the first names stand for a rule's text.
    fn infer_with(&mut self, expression: &Expression, texts: usize) -> Result<Kinds, String> {
        let (own, names) = expression.names().split_at(texts);
        names.iter().try_for_each(|name| self.admit(name))?;
        let (text, anything) = (Known::from(Kinds::TEXT), Known::from(Kinds::ANY));
        let known = names.iter().map(|name| self.columns.get(name.as_str()).unwrap_or(&anything));
        expression.infer(&own.iter().map(|_| &text).chain(known).collect::<Vec<_>>(), &self.locale)
    }

    /// Checks an entry of `says`, such as `price` or `b.club`.
    pub(super) fn path(&mut self, path: &str) -> Result<(), String> {
        self.admit(path.split('.').next().unwrap_or(path))
    }

    fn admit(&mut self, name: &str) -> Result<(), String> {
        let is_variable = self.variables.as_ref().is_some_and(|variables| variables.contains(name));
        if self.columns.contains_key(name) || is_variable || name.starts_with('$') {
            return Ok(());
        }
        match self.file.columns.get(name) {
            Some(_) if self.file.columns.get_index_of(name) == Some(self.columns.len()) => {
                Err("its value cannot use itself".into())
            }
            Some(_) => Err(format!("its value uses \"{name}\", which must be declared before it")),
            None if self.variables.is_some() => {
                self.undeclared.entry(name.into()).or_default().1 += 1;
                Ok(())
            }
            None => {
                let names = self.file.columns.keys().chain(self.file.rules.keys()).map(String::as_str);
                let hint = Some(did_you_mean(name, names)).filter(|hint| !hint.is_empty());
                Err(format!(
                    "there is no column \"{name}\"{}",
                    hint.as_deref().unwrap_or("; declare it under [columns], or put a text in quotes")
                ))
            }
        }
    }

    /// Notes the place of the undeclared names that have none yet.
    pub(super) fn place_new_names(&mut self, place: impl Fn() -> Place) {
        self.undeclared.values_mut().rev().take_while(|(at, _)| at.is_none()).for_each(|(at, _)| *at = Some(place()));
    }

    /// Warnings of undeclared names that are used once, and are near to a column's or a variable's.
    pub(super) fn likely_slips(&self) -> Vec<Fault> {
        let mut valid: Vec<_> =
            self.variables.iter().flatten().map(String::as_str).chain(self.columns.keys().copied()).collect();
        valid.sort_unstable();
        let once = self.undeclared.iter().filter(|(_, (_, uses))| *uses == 1).take(MOST_FAULTS);
        let slip = |(name, (place, _)): (&String, &(Option<Place>, usize))| {
            let hint = Some(did_you_mean(name, valid.iter().copied())).filter(|hint| !hint.is_empty())?;
            Some(Fault::warning(
                place.clone()?,
                format!("\"{name}\" is no column or variable, so the plan must have such a key{hint}"),
            ))
        };
        once.filter_map(slip).collect()
    }
}
