//! A value with its fields.

use sentplan_tree::{Entities, Tree, field};
use serde::{Deserialize, Serialize};

use crate::symbol::{Name, Symbol};

#[derive(Clone, Debug)]
pub(crate) struct Value {
    pub spelling: Name,
    /// What rules that word it know it by: its spelling, except that every zero is `0`.
    pub name: Name,
    number: Option<f64>,
    /// Inline fields, then those of the entity table that they do not hide.
    pub fields: Vec<(Name, Name)>,
    pub plural: bool,
}

/// What a pronoun or a description must share with the value that it stands for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Agreement {
    pub gender: Symbol,
    pub number: Symbol,
    /// Whether it is a list of several.
    pub plural: bool,
}

impl Value {
    pub fn new(tree: &Tree, entities: &Entities) -> Self {
        let listed = entities.get(&tree.label).into_iter().flatten().filter(|(name, _)| tree.field(name).is_none());
        let fields = tree.fields.iter().chain(listed).map(|(name, value)| (Name::new(name), Name::new(value)));
        let spelling = Name::new(&tree.label);
        let number = numeral(&spelling).and_then(|it| it.parse().ok()).filter(|number: &f64| number.is_finite());
        let name = if number == Some(0.0) { Name::new("0") } else { spelling.clone() };
        Self { spelling, name, number, fields: fields.collect(), plural: false }
    }

    /// A list as one value, with the fields that all its members have.
    pub fn shared(members: &[&Value]) -> Self {
        let spellings: Vec<&str> = members.iter().map(|member| &*member.spelling).collect();
        let first = members.first().map_or(&[][..], |member| &member.fields);
        let fields = first.iter().filter(|field| members.iter().all(|member| member.fields.contains(field)));
        let spelling = Name::new(&spellings.join(", "));
        Self {
            name: spelling.clone(),
            spelling,
            number: None,
            fields: fields.cloned().collect(),
            plural: members.len() > 1,
        }
    }

    pub fn field(&self, name: &str) -> Option<&Name> {
        self.fields.iter().find(|(known, _)| &**known == name).map(|(_, value)| value)
    }

    /// How the value is written out.
    pub fn display(&self) -> &Name {
        self.field(field::TEXT).unwrap_or(&self.spelling)
    }

    /// The number that it is, however it is displayed.
    pub fn number(&self) -> Option<f64> {
        self.number
    }

    pub fn is_zero(&self) -> bool {
        self.number == Some(0.0)
    }

    /// That number in plain digits, with its trailing zeros.
    pub fn numeral(&self) -> Option<String> {
        self.number.and_then(|_| numeral(&self.spelling))
    }

    /// Its classes, nearest first.
    pub fn classes(&self) -> impl Iterator<Item = &Name> {
        self.fields.iter().filter(|(name, _)| &**name == field::CLASS).map(|(_, class)| class)
    }

    /// The fields that may name the value, such as a short name or an inflected form.
    pub fn other_names(&self) -> impl Iterator<Item = &(Name, Name)> {
        self.fields
            .iter()
            .filter(|(name, _)| ![field::TEXT, field::CLASS, field::GENDER, field::NUMBER].contains(&&**name))
    }

    pub fn agreement(&self) -> Agreement {
        Agreement {
            gender: self.field(field::GENDER).map_or(Symbol::NONE, |gender| gender.symbol),
            number: self.field(field::NUMBER).map_or(Symbol::NONE, |number| number.symbol),
            plural: self.plural,
        }
    }
}

/// Undoes what a spreadsheet does to a number: a currency sign, a percent sign, grouping, a decimal comma. A single comma
/// before three digits is taken for grouping.
fn numeral(spelling: &str) -> Option<String> {
    let is_unit = |it: char| matches!(it, '%' | '$' | '¢'..='¥' | '₠'..='⃀') || it.is_whitespace();
    let signed = spelling.trim_matches(is_unit);
    let sign = if signed.starts_with(['-', '−']) { "-" } else { "" };
    let digits = signed.strip_prefix(['-', '−', '+']).unwrap_or(signed).trim_start_matches(is_unit);
    if !digits.starts_with(|it: char| it.is_ascii_digit() || it == '.') {
        return None;
    }
    let is_grouped = |whole: &str, marks: &[char]| {
        !(whole.starts_with('0') && whole.contains(marks)) && whole.split(marks).skip(1).all(|group| group.len() == 3)
    };
    [('.', ','), (',', '.')].into_iter().find_map(|(point, grouping)| {
        let marks = [grouping, ' ', '\u{a0}', '\u{202f}', '\''];
        let (whole, fraction) = digits.split_once(point).unwrap_or((digits, ""));
        let is_plain = is_grouped(whole, &marks) && !fraction.contains(['.', ',']);
        let point = if fraction.is_empty() { "" } else { "." };
        is_plain.then(|| format!("{sign}{}{point}{fraction}", whole.replace(marks, "")))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_is_read_as_spreadsheets_write_it() {
        let number = |spelling| Value::new(&Tree::value(spelling), &Entities::new()).number();
        let spellings = ["1200.5", "+1,200.50", "$1,200.5", "1.200,5 €", "1 200,5", "1200,5%"];
        assert_eq!(spellings.map(number), [Some(1200.5); 6]);
        assert_eq!(["−0,125", "-$0.125", "$-.125"].map(number), [Some(-0.125); 3]);
        assert_eq!(["1.2M", "20-25", "3.4.2020", "1,2,3", "1, 2", "inf", "$", ""].map(number), [None; 8]);
    }
}
