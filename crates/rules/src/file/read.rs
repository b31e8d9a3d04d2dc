//! Reading a rule file from TOML, and noting the line of each of its parts.

use std::collections::HashMap;
use std::ops::Range;

use toml_edit::{Document, Item, TableLike, Value};
use unicode_normalization::UnicodeNormalization;

use super::{examples, keys};
use crate::check::{MOST_FAULTS, did_you_mean};
use crate::{BackOffStep, Column, Fault, Faults, Kind, Omit, Place, RuleFile, Wording};

const MOST_BYTES: usize = 32 << 20;
/// The library takes about 100 bytes for each token of TOML. A learned wording has about 40.
const MOST_TOKENS: usize = 3_000_000;
const MOST_EXAMPLES: usize = 10_000_000;

/// The line of each part of a file, from 1.
#[derive(Default)]
pub(super) struct Lines(HashMap<Place, usize>);

impl Lines {
    /// The line of the key at fault, or else of the column or wording that lacks it.
    pub(super) fn of(&self, place: &Place) -> Option<usize> {
        let whole = || match place {
            Place::Column(name, _) => Some(Place::Column(name.clone(), "")),
            Place::Wording(rule, index, _) => Some(Place::Wording(rule.clone(), *index, "")),
            _ => None,
        };
        self.0.get(place).or_else(|| self.0.get(&whole()?)).copied()
    }
}

/// A value of the wrong sort: where it is, and what is wrong.
type Read<T> = Result<T, (Option<Range<usize>>, String)>;

struct Reader {
    line_breaks: Vec<usize>,
    lines: Lines,
    faults: Vec<Fault>,
    /// How many more numbers of examples the file may have. Ranges take little space in it.
    examples_left: usize,
}

/// Reads as much of a file as has the right shape, with the faults of the rest. It fails only if that is not TOML.
pub(super) fn read(source: &str) -> Result<(RuleFile, Lines, Vec<Fault>), Faults> {
    if source.len() > MOST_BYTES || toml_parser::Source::new(source).lex().nth(MOST_TOKENS).is_some() {
        let message =
            format!("a rule file may have at most {} MiB and {MOST_TOKENS} words and marks of TOML", MOST_BYTES >> 20);
        return Err(Fault::new(Place::File, message).into());
    }
    // Else a wording of several lines would depend on the system that saved it.
    let source = source.replace("\r\n", "\n");
    let line_breaks = source.match_indices('\n').map(|(at, _)| at).collect();
    let mut reader = Reader { line_breaks, lines: Lines::default(), faults: Vec::new(), examples_left: MOST_EXAMPLES };
    let document = Document::parse(source).map_err(|error| {
        let cause = error.message().trim().replace('\n', "; ");
        let is_key = cause.contains("unquoted key");
        let message = if is_key {
            "put a key in quotes if it has more than a-z, digits, - and _".into()
        } else {
            format!("this is not TOML: {cause}")
        };
        Fault { line: reader.line(error.span()), ..Fault::new(Place::File, message) }
    })?;
    let mut file = RuleFile::default();
    reader.each(document.as_table(), |_| Place::File, |reader, key, item| reader.section(&mut file, key, item));
    Ok((file, reader.lines, reader.faults))
}

impl Reader {
    fn line(&self, span: Option<Range<usize>>) -> Option<usize> {
        span.map(|span| self.line_breaks.partition_point(|&at| at < span.start) + 1)
    }

    fn note(&mut self, place: Place, span: Option<Range<usize>>, read: impl FnOnce(&mut Self) -> Read<()>) {
        if self.faults.len() >= MOST_FAULTS {
            return;
        }
        if let Err((at, message)) = read(self) {
            self.faults.push(Fault { line: self.line(at.or(span.clone())), ..Fault::new(place.clone(), message) });
        }
        if let Some(line) = self.line(span) {
            self.lines.0.entry(place).or_insert(line);
        }
    }

    /// Reads each entry of a table. A fault in one does not stop the next.
    fn each(
        &mut self,
        table: &dyn TableLike,
        place: impl Fn(&str) -> Place,
        mut read: impl FnMut(&mut Self, &str, &Item) -> Read<()>,
    ) {
        for (key, item) in table.iter() {
            let (span, key) = (table.key(key).and_then(|key| key.span()), key.nfc().collect::<String>());
            self.note(place(&key), span, |reader| read(reader, &key, item));
        }
    }

    fn section(&mut self, file: &mut RuleFile, key: &str, item: &Item) -> Read<()> {
        match key {
            "language" => {
                self.lines.0.extend(self.line(item.span()).map(|line| (Place::Language, line)));
                file.language = Some(text(key, item)?);
            }
            "columns" => self.each(
                table(key, item)?,
                |name| Place::Column(name.into(), ""),
                |reader, name, item| {
                    let column = file.columns.entry(name.into()).or_default();
                    let keys = item
                        .as_table_like()
                        .ok_or_else(|| wrong("a column", item, "a table, such as { kind = \"number\" }"))?;
                    reader.each(
                        keys,
                        |key| Place::Column(name.into(), known(key, keys::COLUMN)),
                        |_, key, item| column_key(column, key, item),
                    );
                    Ok(())
                },
            ),
            "entities" => self.each(
                table(key, item)?,
                |name| Place::Entity(name.into()),
                |_, name, item| {
                    let fields = file.entities.entry(name.into()).or_default();
                    for (field, item) in table("an entity", item)?.iter() {
                        fields.extend(texts(field, item)?.into_iter().map(|value| (field.nfc().collect(), value)));
                    }
                    Ok(())
                },
            ),
            "rules" => self.each(
                table(key, item)?,
                |name| Place::Rule(name.into()),
                |reader, name, item| {
                    file.rules.insert(name.into(), reader.wordings(name, item));
                    Ok(())
                },
            ),
            "attachments" => self.each(
                table(key, item)?,
                |_| Place::File,
                |_, words, item| {
                    file.attachments.insert(words.into(), text(words, item)?);
                    Ok(())
                },
            ),
            "bans" if item.is_array() => file.bans = texts(key, item)?,
            "bans" | "prefer" => self.each(
                table(key, item)?,
                |_| if key == "bans" { Place::Bans } else { Place::File },
                |_, list, item| {
                    *match (key, list) {
                        ("bans", "phrases") => &mut file.bans,
                        ("bans", "wordings") => &mut file.banned_wordings,
                        ("bans", "sentences") => &mut file.banned_sentences,
                        ("prefer", "wordings") => &mut file.preferred,
                        _ => return Err(unknown(list, if key == "bans" { keys::BANS } else { &["wordings"] })),
                    } = texts(list, item)?;
                    Ok(())
                },
            ),
            _ => return Err(unknown(key, keys::FILE)),
        }
        Ok(())
    }

    fn wordings(&mut self, rule: &str, item: &Item) -> Vec<Wording> {
        let entries: Vec<(_, Option<&str>, Option<&dyn TableLike>)> = match item {
            Item::ArrayOfTables(tables) => tables.iter().map(|table| (table.span(), None, Some(table as _))).collect(),
            Item::Value(Value::Array(values)) => values
                .iter()
                .map(|value| (value.span(), value.as_str(), value.as_inline_table().map(|table| table as _)))
                .collect(),
            single => vec![(single.span(), single.as_str(), single.as_table_like())],
        };
        let mut wordings = Vec::new();
        for (index, (span, say, table)) in entries.into_iter().enumerate() {
            let mut wording = Wording::new(say.unwrap_or_default());
            let place = |key: &str| Place::Wording(rule.into(), index, known(key, keys::WORDING));
            self.note(place(""), span, |reader| {
                let Some(table) = table else {
                    return say
                        .map(drop)
                        .ok_or((None, "a wording is a text in quotes, or a table such as { say = \"...\" }".into()));
                };
                let faults = reader.faults.len();
                reader.each(table, place, |reader, key, item| reader.wording_key(&mut wording, key, item));
                match (table.contains_key("say"), table.contains_key("lf")) {
                    (true, true) => Err((None, "a wording has either \"say\" or \"lf\"".into())),
                    (false, false) if reader.faults.len() == faults => {
                        Err((None, "the wording lacks \"say\"; write say = \"\" for no words".into()))
                    }
                    _ => Ok(()),
                }
            });
            wordings.push(wording);
        }
        wordings
    }

    fn wording_key(&mut self, wording: &mut Wording, key: &str, item: &Item) -> Read<()> {
        match key {
            "plan" => wording.plan = Some(text(key, item)?),
            "say" | "lf" => (wording.say, wording.is_form) = (text(key, item)?, key == "lf"),
            "when" => {
                wording.when = Some(item.as_bool().map_or_else(|| text(key, item), |holds| Ok(holds.to_string()))?)
            }
            "says" => wording.says = texts(key, item)?,
            "weight" => wording.weight = number(key, item)?,
            "doubt" => wording.doubt = Some(number(key, item)?),
            "reason" => wording.reason = Some(text(key, item)?),
            "back_off" => wording.back_off = Some(one_of(key, item, &BackOffStep::NAMES)?),
            "examples" => {
                let numbers = examples::parse(&texts(key, item)?.join(" "), self.examples_left);
                wording.examples = numbers
                    .ok_or_else(|| wrong(key, item, "numbers, as in [1, 2] or \"1-5 8\", and not millions of them"))?;
                self.examples_left -= wording.examples.len();
            }
            _ => return Err(unknown(key, keys::WORDING)),
        }
        Ok(())
    }
}

fn column_key(column: &mut Column, key: &str, item: &Item) -> Read<()> {
    match key {
        "kind" => column.kind = Some(one_of(key, item, &Kind::NAMES)?),
        "value" => column.value = Some(text(key, item)?),
        "form" => column.form = Some(text(key, item)?),
        "omit" => {
            column.omit = match item.as_bool() {
                Some(true) => Omit::Always,
                Some(false) => Omit::Never,
                None => Omit::When(text(key, item)?),
            }
        }
        "values" => column.values = texts(key, item)?,
        "blank" => column.blank = texts(key, item)?,
        "decimal" => {
            column.notation.decimal = Some(one_of(key, item, &[".", ",", ""].map(|mark| (mark, mark)))?.into())
        }
        "order" => column.notation.order = Some(one_of(key, item, &keys::ORDERS)?),
        "sign" => column.notation.sign = Some(text(key, item)?),
        "accounting" => column.notation.accounting = item.as_bool().ok_or_else(|| wrong(key, item, "true or false"))?,
        _ => return Err(unknown(key, keys::COLUMN)),
    }
    Ok(())
}

fn known(key: &str, keys: &[&'static str]) -> &'static str {
    keys.iter().find(|known| **known == key).copied().unwrap_or_default()
}

fn unknown(key: &str, keys: &[&str]) -> (Option<Range<usize>>, String) {
    (None, format!("there is no key {key:?}{}", hint_or_all(key, keys)))
}

fn hint_or_all(name: &str, valid: &[&str]) -> String {
    Some(did_you_mean(name, valid.iter().copied()))
        .filter(|hint| !hint.is_empty())
        .unwrap_or_else(|| format!("; write one of {valid:?}"))
}

fn wrong(what: &str, item: &Item, wanted: &str) -> (Option<Range<usize>>, String) {
    (item.span(), format!("{what} must be {wanted}"))
}

fn table<'a>(what: &str, item: &'a Item) -> Read<&'a dyn TableLike> {
    item.as_table_like().ok_or_else(|| wrong(what, item, "a table of keys and values"))
}

fn text(key: &str, item: &Item) -> Read<String> {
    item.as_str().map(String::from).ok_or_else(|| wrong(key, item, "a text in quotes"))
}

fn number(key: &str, item: &Item) -> Read<f64> {
    item.as_float()
        .or(item.as_integer().map(|whole| whole as f64))
        .ok_or_else(|| wrong(key, item, "a number without quotes"))
}

/// One text or a list of them. A number or a date counts as its spelling, and true as "yes".
fn texts(key: &str, item: &Item) -> Read<Vec<String>> {
    let spelling = |value: &Value| match value {
        Value::String(text) => Some(text.value().nfc().collect()),
        Value::Integer(whole) => Some(whole.value().to_string()),
        Value::Float(number) => Some(number.value().to_string()),
        Value::Datetime(moment) => Some(moment.value().to_string()),
        Value::Boolean(flag) => Some(if *flag.value() { "yes" } else { "no" }.into()),
        Value::Array(_) | Value::InlineTable(_) => None,
    };
    let spellings = match item.as_array() {
        Some(values) => values.iter().map(spelling).collect(),
        None => item.as_value().and_then(spelling).map(|only| vec![only]),
    };
    spellings.ok_or_else(|| wrong(key, item, "a text in quotes, or a list of them"))
}

fn one_of<T: Copy>(key: &str, item: &Item, choices: &[(&str, T)]) -> Read<T> {
    let name = text(key, item)?;
    choices.iter().find(|(known, _)| *known == name).map(|(_, choice)| *choice).ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(|(name, _)| *name).collect();
        (item.span(), format!("there is no {key} {name:?}{}", hint_or_all(&name, &names)))
    })
}
