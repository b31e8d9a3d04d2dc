//! A rule file, compiled: names become symbols, and each distinct expression and pattern is parsed once.

mod condition;
mod examples;
mod formula;
mod guesses;
mod rule;
mod symbols;
mod template;

use std::fmt;
use std::ops::Index;
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use sentplan_tree::{Dialect, Entities};

pub(crate) use condition::{Conditions, Term, Test, TestId};
pub(crate) use examples::Examples;
pub(crate) use formula::{Formula, FormulaId, Formulas, Input, Path};
pub(crate) use guesses::{GUESS_DOUBT, Guesses};
pub(crate) use rule::{Family, Rule, RuleIndex};
pub(crate) use symbols::{Role, Signature, Symbol, Symbols};
pub(crate) use template::{Filters, Mention, Piece, STOPS, Site, Slot, Template};

use self::guesses::GUESS_COUNT;
use crate::form::{self, Attachments};
use crate::pattern::{Key, Pattern};
use crate::search::Cache;
use crate::write::Bans;
use crate::{Column, ExpressionError, Fault, Faults, Locale, Omit, Place, RuleFile, START, column_name};

/// A rule file that is ready to say plans. It can be shared among threads.
///
/// ```
/// use sentplan_rules::{Grammar, Options, RuleFile};
/// use sentplan_tree::{Context, Tree};
///
/// let file = RuleFile::parse(
///     r#"
///     [rules]
///     Text = [{ plan = "price(place, dollars)", say = "{place} costs {dollars} dollars." }]
///     "#,
/// )?;
/// let plan = Tree::parse_plan("price(place=Azuri, dollars=14)")?;
/// let outputs = Grammar::compile(&file)?.generate(&plan, &Context::new(), &Options::default())?;
/// assert_eq!(outputs[0].text.as_deref(), Some("Azuri costs 14 dollars."));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Grammar {
    pub(crate) locale: Locale,
    pub(crate) is_english: bool,
    pub(crate) entities: Entities,
    pub(crate) symbols: Symbols,
    /// The first symbols are the names of these.
    pub(crate) columns: Vec<CompiledColumn>,
    pub(crate) formulas: Formulas,
    pub(crate) conditions: Conditions,
    patterns: IndexMap<Arc<str>, Arc<Pattern>, FxBuildHasher>,
    rules: IndexMap<Box<str>, Rule, FxBuildHasher>,
    /// In the order of the file, with the built-in ones last.
    pub(crate) templates: Vec<Template>,
    pub(crate) guesses: Guesses,
    pub(crate) bans: Bans,
    pub(crate) tests: Tests,
    /// Whether the file has a pattern.
    pub(crate) has_patterns: bool,
    /// Whether its wordings are logical forms.
    pub(crate) writes_forms: bool,
    dialect: Dialect,
    pub(crate) attachments: Option<Attachments>,
    pub(crate) cache: Cache,
}

pub(crate) struct CompiledColumn {
    pub source: Column,
    pub value: Option<FormulaId>,
    /// Its form's position among the file's forms.
    pub form: Option<usize>,
    pub omit_when: Option<FormulaId>,
    /// Whether leaving it out is no cause for a warning.
    pub is_silent: bool,
}

/// Which of the discourse tests the file has. Only what they need is worked out.
#[derive(Clone, Copy, Default)]
pub(crate) struct Tests {
    pub topic: bool,
    pub last: bool,
    pub mentioned: bool,
    pub repeated: bool,
    pub echoed: bool,
    pub sole: bool,
}

impl Tests {
    pub fn read_history(self) -> bool {
        self.topic || self.last || self.mentioned
    }

    /// Those that these formulas have.
    fn of<'a>(formulas: impl Iterator<Item = &'a Formula>) -> Self {
        let mut tests = Self::default();
        for input in formulas.flat_map(|formula| &formula.inputs) {
            match input {
                Input::Topic => tests.topic = true,
                Input::Last => tests.last = true,
                Input::Mentioned => tests.mentioned = true,
                Input::Repeated => tests.repeated = true,
                Input::Echoed => tests.echoed = true,
                Input::Sole => tests.sole = true,
                Input::Name(_) | Input::It => {}
            }
        }
        tests
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct TemplateId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct PatternId(usize);

impl Grammar {
    /// Compiles a file. It fails where a part cannot be parsed or a site has no rule; [`RuleFile::check`] finds more.
    pub fn compile(file: &RuleFile) -> Result<Self, Faults> {
        Self::compile_with(file, None)
    }

    /// [`Grammar::compile`], given the `earlier` file that this grammar was compiled from. If the new file only adds to
    /// that one, just the additions are parsed.
    pub fn compile_next(&self, earlier: &RuleFile, file: &RuleFile) -> Result<Self, Faults> {
        Self::compile_with(file, file.only_adds_to(earlier).then_some((self, earlier)))
    }

    fn compile_with(file: &RuleFile, earlier: Option<(&Self, &RuleFile)>) -> Result<Self, Faults> {
        let locale = Locale::new(file.language.as_deref()).map_err(|cause| Fault::new(Place::Language, cause))?;
        let mut grammar = Self {
            is_english: locale.language() == "en",
            locale,
            entities: file.entities.clone(),
            symbols: Symbols::default(),
            columns: Vec::new(),
            formulas: Formulas::default(),
            conditions: Conditions::default(),
            patterns: IndexMap::default(),
            rules: IndexMap::with_capacity_and_hasher(file.rules.len() + GUESS_COUNT, FxBuildHasher),
            templates: Vec::with_capacity(file.rules.values().map(Vec::len).sum::<usize>() + GUESS_COUNT),
            guesses: Guesses::default(),
            bans: Bans::new(&file.bans),
            tests: Tests::default(),
            has_patterns: file.has_patterns(),
            writes_forms: file.writes_forms(),
            dialect: earlier.filter(|it| it.0.writes_forms).map_or_else(|| form::dialect(file), |it| it.0.dialect),
            attachments: (!file.attachments.is_empty()).then(|| Attachments::new(&file.attachments)),
            cache: Cache::default(),
        };
        if let Some((known, _)) = earlier {
            (grammar.symbols, grammar.formulas) = (known.symbols.clone(), known.formulas.clone());
            (grammar.patterns, grammar.conditions) = (known.patterns.clone(), known.conditions.clone());
        }
        let mut faults = Vec::new();
        file.columns.keys().for_each(|name| _ = grammar.symbols.add(Role::Name, name));
        for (name, column) in &file.columns {
            match grammar.compile_column(column) {
                Ok(column) => grammar.columns.push(column),
                Err((key, cause)) => faults.push(Fault::new(Place::Column(name.clone(), key), cause)),
            }
        }
        for name in file.rules.keys().map(String::as_str).chain([START]) {
            grammar.rules.entry(name.into()).or_default().name = name.into();
        }
        let mut known =
            earlier.into_iter().flat_map(|(known, file)| file.rules.values().flatten().zip(&known.templates));
        for (rule, (name, wordings)) in file.rules.iter().enumerate() {
            let known_count = earlier.and_then(|(_, file)| file.rules.get(name)).map_or(0, Vec::len);
            for (index, wording) in wordings.iter().enumerate() {
                let same = (index < known_count).then(|| known.next()).flatten().filter(|known| known.0 == wording);
                if earlier.is_some() && same.is_none() && wording.is_form && form::has_head(&wording.say) {
                    grammar.dialect = Dialect::Dependency;
                }
                match same.map_or_else(|| grammar.template(RuleIndex(rule), index, wording), |it| Ok(it.1.clone())) {
                    Ok(template) => grammar.templates.push(template),
                    Err((key, cause)) => faults.push(Fault::new(Place::Wording(name.clone(), index, key), cause)),
                }
            }
        }
        if !faults.is_empty() {
            return Err(Faults(faults));
        }
        grammar.add_guesses()?;
        grammar.tests = Tests::of(grammar.formulas.all());
        let whens = grammar.templates.iter().filter_map(|template| template.when);
        let conditions = whens.chain(grammar.columns.iter().filter_map(|column| column.omit_when));
        conditions.for_each(|condition| grammar.conditions.add(condition, &grammar.formulas, &grammar.symbols));
        grammar.analyse();
        grammar.bans.find_banned(&grammar.templates);
        Ok(grammar)
    }

    fn compile_column(&mut self, column: &Column) -> Result<CompiledColumn, (&'static str, ExpressionError)> {
        let Self { formulas, symbols, .. } = self;
        let omit_when = if let Omit::When(when) = &column.omit { Some(when.as_str()) } else { None };
        let mut add = |key, source: Option<&str>| {
            source.map(|source| formulas.add(source, symbols)).transpose().map_err(|cause| (key, cause))
        };
        let (value, omit_when) = (add("value", column.value.as_deref())?, add("omit", omit_when)?);
        let form = column.form.as_deref().map(|form| formulas.add_form(form, symbols));
        let form = form.transpose().map_err(|cause| ("form", cause))?;
        Ok(CompiledColumn { source: column.clone(), value, form, omit_when, is_silent: column.omit == Omit::Always })
    }

    /// Names the columns that were declared silent. By default they are those with `omit = true`. Any other value that
    /// a text leaves out is listed in [`Output::omitted`](crate::Output::omitted), and fails a strict request.
    #[must_use]
    pub fn with_silent<'a>(mut self, labels: impl IntoIterator<Item = &'a str>) -> Self {
        let silent: Vec<Symbol> = labels.into_iter().map(|label| self.key_symbol(label)).collect();
        for (position, column) in self.columns.iter_mut().enumerate() {
            column.is_silent = silent.contains(&Symbol(position as u32));
        }
        Self { cache: Cache::default(), ..self }
    }

    /// The dialect of its logical forms.
    pub fn dialect(&self) -> Dialect {
        self.dialect
    }

    pub(crate) fn start(&self) -> RuleIndex {
        RuleIndex(self.rules.get_index_of(START).unwrap_or_default())
    }

    pub(crate) fn column(&self, name: Symbol) -> Option<&CompiledColumn> {
        self.columns.get(name.0 as usize)
    }

    /// The values that patterns spell out under a key, or without one under a label.
    pub(crate) fn literals_of(&self, key: Symbol, label: Symbol) -> impl Iterator<Item = &str> {
        let parts = self.patterns.values().flat_map(|pattern| pattern.parts());
        let literals = parts.flat_map(move |(own_key, part)| match part {
            Pattern::Literal(_) if own_key == Key::One(key) => vec![part],
            Pattern::Node(Some(own), children) if *own == label && key == Symbol::NONE => {
                children.items.iter().map(|child| &child.pattern).collect()
            }
            _ => Vec::new(),
        });
        literals
            .filter_map(|it| if let Pattern::Literal(value) = it { Some(self.symbols.spelling(*value)) } else { None })
    }

    /// The values that are the whole pattern of one of a rule's wordings.
    pub(crate) fn literals_in(&self, rule: RuleIndex) -> impl Iterator<Item = &str> {
        self[rule].families.iter().filter_map(|family| match self[family.pattern?] {
            Pattern::Literal(value) => Some(self.symbols.spelling(value)),
            _ => None,
        })
    }

    /// The symbol for a key of a plan, however that is spelled.
    pub(crate) fn key_symbol(&self, key: &str) -> Symbol {
        match self.symbols.find(Role::Name, key) {
            Symbol::UNKNOWN => self.symbols.find(Role::Name, &column_name(key)),
            known => known,
        }
    }
}

impl fmt::Debug for Grammar {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Grammar").field("rules", &self.rules.keys()).finish_non_exhaustive()
    }
}

impl Index<TemplateId> for Grammar {
    type Output = Template;

    fn index(&self, id: TemplateId) -> &Template {
        &self.templates[id.0 as usize]
    }
}

impl Index<RuleIndex> for Grammar {
    type Output = Rule;

    fn index(&self, rule: RuleIndex) -> &Rule {
        &self.rules[rule.0]
    }
}

impl Index<PatternId> for Grammar {
    type Output = Pattern;

    fn index(&self, id: PatternId) -> &Pattern {
        &self.patterns[id.0]
    }
}
