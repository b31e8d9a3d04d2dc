//! Mistakes in a rule file, and where they are.

use std::fmt;

/// The part of a rule file that a fault is in.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    /// The file as a whole.
    File,
    /// The `language` key.
    Language,
    /// A column, by its name and the key at fault, such as `form`.
    Column(String, &'static str),
    /// An entity, by its spelling.
    Entity(String),
    /// A rule, by its name.
    Rule(String),
    /// A wording, by its rule's name, its index from 0, and the key at fault, such as `when`.
    Wording(String, usize, &'static str),
    /// The banned phrases.
    Bans,
}

/// A mistake in a rule file. It displays as `line 12: rule Moved: there is no column "chnage"; did you mean "change"?`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// The line, from 1, if the file was read from text.
    pub line: Option<usize>,
    /// The part of the file.
    pub place: Place,
    /// The cause, and the remedy if there is a likely one.
    pub message: String,
    /// Whether the file can be used all the same.
    pub is_warning: bool,
}

impl Fault {
    /// A fault that stops the file from being used.
    pub fn new(place: Place, message: impl fmt::Display) -> Self {
        Self { line: None, place, message: message.to_string(), is_warning: false }
    }

    /// A fault that does not.
    pub fn warning(place: Place, message: impl fmt::Display) -> Self {
        Self { is_warning: true, ..Self::new(place, message) }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.line.iter().try_for_each(|line| write!(formatter, "line {line}: "))?;
        if self.is_warning {
            formatter.write_str("warning: ")?;
        }
        match &self.place {
            Place::File | Place::Language => Ok(()),
            Place::Column(name, _) => write!(formatter, "column {name}: "),
            Place::Entity(name) => write!(formatter, "entity {name:?}: "),
            Place::Wording(rule, index, _) if self.line.is_none() => {
                write!(formatter, "rule {rule}, wording {}: ", index + 1)
            }
            Place::Rule(rule) | Place::Wording(rule, ..) => write!(formatter, "rule {rule}: "),
            Place::Bans => formatter.write_str("bans: "),
        }?;
        formatter.write_str(&self.message)
    }
}

/// The faults of a file that cannot be used, of which at least one is an error. They display one to a line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Faults(pub Vec<Fault>);

impl From<Fault> for Faults {
    fn from(fault: Fault) -> Self {
        Self(vec![fault])
    }
}

impl fmt::Display for Faults {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0.iter().map(Fault::to_string).collect::<Vec<_>>().join("\n"))
    }
}

impl std::error::Error for Faults {}
