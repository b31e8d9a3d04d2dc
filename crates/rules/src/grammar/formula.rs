//! Expressions whose names are resolved to symbols. Each distinct one is compiled once.

use std::sync::{Arc, OnceLock};

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::{Role, Symbol, Symbols};
use crate::expression::is_name_part;
use crate::{Expression, ExpressionError, Locale};

/// The name by which filters get the text of a site, or the value that a form is to write.
const IT: &str = "_it";

/// A name and the keys or fields that follow it: `location.city`.
pub(crate) type Path = SmallVec<[Symbol; 2]>;

/// Where the value of one of an expression's names comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Input {
    Name(Symbol),
    /// What the filters are applied to.
    It,
    Topic,
    Last,
    Mentioned,
    Repeated,
    Echoed,
    Sole,
}

pub(crate) struct Formula {
    pub expression: Expression,
    /// Parallel to the expression's names.
    pub inputs: SmallVec<[Input; 3]>,
    /// What it reads of the plan, each once.
    pub paths: Vec<Path>,
}

impl Formula {
    pub(super) fn new(expression: Expression, mut symbol: impl FnMut(&str) -> Symbol) -> Self {
        let mut input = |name: &String| match name.as_str() {
            IT => Input::It,
            Expression::TOPIC => Input::Topic,
            Expression::LAST => Input::Last,
            Expression::MENTIONED => Input::Mentioned,
            Expression::REPEATED => Input::Repeated,
            Expression::ECHOED => Input::Echoed,
            Expression::SOLE => Input::Sole,
            name => Input::Name(symbol(name)),
        };
        let inputs = expression.names().iter().map(&mut input).collect();
        let mut paths = Vec::new();
        for path in expression.paths().iter().filter(|path| path[0] != IT && !path[0].starts_with('$')) {
            let path: Path = path.iter().map(|name| symbol(name)).collect();
            if !paths.contains(&path) {
                paths.push(path);
            }
        }
        Self { expression, inputs, paths }
    }

    /// Whether it depends on the text before it.
    pub fn reads_history(&self) -> bool {
        self.inputs.iter().any(|input| matches!(input, Input::Topic | Input::Last | Input::Mentioned))
    }

    /// The one name that it reads, if it has no value without that.
    pub fn needed_name(&self, locale: &Locale) -> Option<Symbol> {
        let [Input::Name(name)] = self.inputs[..] else { return None };
        self.expression.evaluate(&[None], locale).is_none().then_some(name)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct FormulaId(pub(super) u32);

/// How a slot such as `{price}` or `{price|a}` is written in the form of whichever column it meets.
pub(crate) struct Formed {
    pub path: Path,
    /// The slot with [`IT`] for its path.
    around: Expression,
    /// By the form's position among the file's forms. They are made when first needed.
    by_form: Box<[OnceLock<Option<Formula>>]>,
}

/// A formula, and how it takes a column's form if it is a slot that does.
type Compiled = (Arc<Formula>, Option<Arc<Formed>>);

#[derive(Clone, Default)]
pub(crate) struct Formulas {
    by_source: IndexMap<Arc<str>, Compiled, FxBuildHasher>,
    /// The filters of the columns' forms.
    forms: IndexSet<String, FxBuildHasher>,
}

impl Formulas {
    pub fn add(&mut self, source: &str, symbols: &mut Symbols) -> Result<FormulaId, ExpressionError> {
        if let Some(index) = self.by_source.get_index_of(source) {
            return Ok(FormulaId(index as u32));
        }
        let formula = Formula::new(Expression::parse(source)?, |name| symbols.add(Role::Name, name));
        Ok(FormulaId(self.by_source.insert_full(source.into(), (formula.into(), None)).0 as u32))
    }

    pub fn add_filters(&mut self, filters: &str, symbols: &mut Symbols) -> Result<FormulaId, ExpressionError> {
        self.add(&format!("{IT}|{filters}"), symbols)
    }

    /// Returns the form's position. All forms must be added before any slot.
    pub fn add_form(&mut self, form: &str, symbols: &mut Symbols) -> Result<usize, ExpressionError> {
        self.add_filters(form, symbols)?;
        Ok(self.forms.insert_full(form.into()).0)
    }

    pub fn add_slot(&mut self, source: &str, symbols: &mut Symbols) -> Result<FormulaId, ExpressionError> {
        let id = self.add(source, symbols)?;
        let (head, filters) = source.split_at(source.find('|').unwrap_or(source.len()));
        if let (_, formed @ None) = &mut self.by_source[id.0 as usize]
            && let Ok(path) = parse_path(head, symbols)
            && let Ok(around) = Expression::parse(&format!("{IT}{filters}"))
            && around.formed_name().is_some()
        {
            let by_form = self.forms.iter().map(|_| OnceLock::new()).collect();
            *formed = Some(Arc::new(Formed { path, around, by_form }));
        }
        Ok(id)
    }

    pub fn source(&self, id: FormulaId) -> &str {
        self.by_source.get_index(id.0 as usize).map_or("", |(source, _)| source)
    }

    /// `None` if the slot has a form of its own.
    pub fn formed(&self, id: FormulaId) -> Option<&Formed> {
        self.by_source[id.0 as usize].1.as_deref()
    }

    pub fn in_form<'a>(&self, slot: &'a Formed, form: usize, symbols: &Symbols) -> Option<&'a Formula> {
        let compile = || {
            let expression = slot.around.with_form(&self.forms[form]).ok()?;
            Some(Formula::new(expression, |name| symbols.find(Role::Name, name)))
        };
        slot.by_form[form].get_or_init(compile).as_ref()
    }

    pub fn all(&self) -> impl Iterator<Item = &Formula> {
        self.by_source.values().map(|(formula, _)| &**formula)
    }
}

impl std::ops::Index<FormulaId> for Formulas {
    type Output = Formula;

    fn index(&self, id: FormulaId) -> &Formula {
        &self.by_source[id.0 as usize].0
    }
}

/// Reads a site's argument, or an entry of `says`.
pub(super) fn parse_path(source: &str, symbols: &mut Symbols) -> Result<Path, ExpressionError> {
    let is_name = |name: &str| name.chars().all(is_name_part) && name.starts_with(|first: char| !first.is_numeric());
    if !source.trim().split('.').all(is_name) {
        return Err(ExpressionError::new(format!("{source:?} is no name, such as club or a.club")));
    }
    Ok(source.trim().split('.').map(|name| symbols.add(Role::Name, name)).collect())
}
