//! The checker, which finds the mistakes in a rule file before any row does.

mod fault;
mod hint;
mod rules;
mod scope;

pub use fault::{Fault, Faults, Place};
pub(crate) use hint::did_you_mean;

use crate::expression::{Kinds, is_name_part};
use crate::{Column, Expression, Kind, Locale, Omit, RuleFile, START, Segment, Wording, column_name, form, segments};
use rules::Outline;
use scope::Scope;

/// Nobody reads more, and each costs a search for the nearest name.
pub(crate) const MOST_FAULTS: usize = 100;

/// Each row holds the values of all computed columns at once.
const MOST_COMPUTED: usize = 1000;

struct Checker<'a> {
    file: &'a RuleFile,
    scope: Scope<'a>,
    faults: Vec<Fault>,
}

pub(crate) fn check(file: &RuleFile) -> Vec<Fault> {
    let mut checker =
        Checker { file, scope: Scope::new(file, Locale::or_default(file.language.as_deref())), faults: Vec::new() };
    checker.check(
        || Place::Language,
        |_| Locale::new(file.language.as_deref()).map(drop).map_err(|error| error.to_string()),
    );
    let mut computed = file.columns.iter().filter(|(_, column)| column.value.is_some());
    if let Some((name, _)) = computed.nth(MOST_COMPUTED) {
        return vec![Fault::new(
            Place::Column(name.clone(), ""),
            format!("a file may have at most {MOST_COMPUTED} computed columns"),
        )];
    }
    file.columns.iter().for_each(|(name, column)| checker.declare(name, column));
    file.columns.iter().for_each(|(name, column)| checker.column(name, column));

    let mut outlines = Vec::new();
    for (rule, (name, wordings)) in file.rules.iter().enumerate() {
        checker.check(|| Place::Rule(name.clone()), |_| rule_name(name));
        outlines.extend(
            wordings
                .iter()
                .enumerate()
                .map(|(index, wording)| Outline { rule, ..checker.wording(name, index, wording) }),
        );
    }
    if let Some((first, _)) = file.rules.first().filter(|_| !file.rules.contains_key(START)) {
        checker.faults.push(Fault::new(
            Place::Rule(first.clone()),
            format!("no rule is called {START}, from which every text starts"),
        ));
    }
    if file.bans.iter().any(|phrase| phrase.trim().is_empty()) {
        checker.faults.push(Fault::new(Place::Bans, "a phrase is empty"));
    }
    let mut faults = checker.faults;
    // A rule that a faulty wording uses would seem unused.
    let is_sound = faults.is_empty();
    faults.extend(rules::faults(file, &outlines).into_iter().filter(|fault| is_sound || !fault.is_warning));
    faults.extend(checker.scope.likely_slips());
    faults.sort_by_key(|fault| fault.is_warning);
    faults.truncate(MOST_FAULTS);
    faults
}

fn rule_name(name: &str) -> Result<(), String> {
    let is_valid = name.starts_with(char::is_uppercase) && name.chars().all(is_name_part);
    is_valid
        .then_some(())
        .ok_or_else(|| "a rule's name starts with a capital, and has only letters, digits and _".into())
}

impl<'a> Checker<'a> {
    fn check(&mut self, place: impl Fn() -> Place, check: impl FnOnce(&mut Scope<'a>) -> Result<(), String>) {
        if self.faults.len() < MOST_FAULTS {
            self.faults.extend(check(&mut self.scope).err().map(|message| Fault::new(place(), message)));
            self.scope.place_new_names(place);
        }
    }

    /// Brings a column into scope, so a computed one sees only those before it.
    fn declare(&mut self, name: &'a str, column: &'a Column) {
        self.check(
            || Place::Column(name.into(), ""),
            |_| match column_name(name) {
                usable if usable == name => Ok(()),
                usable => {
                    Err(format!("expressions cannot use this name; write {usable:?}, which reads the same cells"))
                }
            },
        );
        let mut kinds = column.kind.map_or(Kinds::ANY, Kinds::from);
        self.check(
            || Place::Column(name.into(), "value"),
            |scope| {
                let Some(value) = &column.value else { return Ok(()) };
                match (scope.kinds(value)?, column.kind) {
                    (found, None) => kinds = found,
                    (found, Some(kind)) if !found.meets(kinds) && (found, kind) != (Kinds::BOOL, Kind::Flag) => {
                        return Err(format!("its value is {found}, but its kind is {kind}"));
                    }
                    _ => {}
                }
                Ok(())
            },
        );
        self.scope.declare(name, column, kinds);
    }

    fn column(&mut self, name: &str, column: &Column) {
        if let Some(form) = column.form.as_ref().filter(|_| column_name(name) == name) {
            self.check(
                || Place::Column(name.into(), "form"),
                |scope| {
                    let slot = Expression::parse(name)
                        .and_then(|slot| slot.with_form(form))
                        .map_err(|error| error.to_string())?;
                    scope.infer(&slot).and_then(writable)
                },
            );
        }
        if let Omit::When(condition) = &column.omit {
            self.check(|| Place::Column(name.into(), "omit"), |scope| scope.kinds(condition).map(drop));
        }
    }

    fn wording(&mut self, rule: &str, index: usize, wording: &Wording) -> Outline {
        let at = |key: &'static str| move || Place::Wording(rule.into(), index, key);
        let say = if wording.is_form { "lf" } else { "say" };
        let (file, mut parts, mut sites) = (self.file, Vec::new(), Vec::new());
        self.check(at("plan"), |_| wording.plan.iter().try_for_each(|plan| scope::variables(plan).map(drop)));
        self.check(at(say), |_| {
            parts = segments(&wording.say).map_err(|error| error.to_string())?;
            if wording.is_form { form::check(&wording.say).map_err(|error| error.to_string()) } else { Ok(()) }
        });
        for part in &parts {
            self.check(at(say), |scope| match part {
                Segment::Words(_) => Ok(()),
                Segment::Slot(slot) => {
                    scope.kinds(slot).and_then(writable).map_err(|cause| format!("in {}: {cause}", shortened(part)))
                }
                Segment::Site { rule, argument, filters } => {
                    sites.push(file.rules.get_index_of(rule).ok_or_else(|| {
                        let names = file.rules.keys().chain(file.columns.keys()).map(String::as_str);
                        format!("there is no rule \"{rule}\"{}", did_you_mean(rule, names))
                    })?);
                    argument.iter().try_for_each(|argument| scope.kinds(argument).map(drop))?;
                    filters.iter().try_for_each(|filters| scope.site_filters(filters).and_then(writable))
                }
            });
        }
        self.check(at("when"), |scope| wording.when.iter().try_for_each(|condition| scope.kinds(condition).map(drop)));
        self.check(at("says"), |scope| wording.says.iter().try_for_each(|path| scope.path(path)));
        if !(wording.weight > 0.0 && wording.weight.is_finite()) {
            self.check(at("weight"), |_| Err("a weight must be a number above 0".into()));
        }
        if wording.doubt.is_some_and(|doubt| !(0.0..=1.0).contains(&doubt)) {
            self.check(at("doubt"), |_| Err("a doubt must be from 0 to 1".into()));
        }
        Outline { sites, length: wording.say.len(), ..Outline::default() }
    }
}

fn writable(kinds: Kinds) -> Result<(), String> {
    match kinds {
        Kinds::BOOL => Err("a test has no words; put it in \"when\", or write 'this' if test else 'that'".into()),
        Kinds::MAP => Err("a map has no words; name one of its keys".into()),
        _ => Ok(()),
    }
}

fn shortened(slot: &Segment) -> String {
    let whole = slot.to_string();
    whole.char_indices().nth(60).map_or_else(|| whole.clone(), |(end, _)| format!("{}…}}", &whole[..end]))
}
