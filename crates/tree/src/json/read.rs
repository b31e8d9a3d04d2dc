//! Reads the JSON form.
//!
//! Values are taken apart one level at a time as raw slices of the source. That keeps the spelling of numbers and the
//! order of members, and gives every fault a position.

use std::fmt;

use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::RESERVED;
use crate::{CellKind, Kind, LimitError, ParseError, Tree, field};

impl Tree {
    /// Reads a plan in its JSON form. The result is a list of its top-level items, normalised and within limits.
    ///
    /// Numbers and booleans are [typed](CellKind), members keep their order, and `null` is absent.
    pub fn from_json(json: &str) -> Result<Tree, ParseError> {
        Self::read_plan(json, || Reader { source: json }.top_level())
    }
}

/// The members of an object that are not null, in order and with any repeats.
struct Members<'a>(Vec<(String, &'a RawValue)>);

impl<'de> Deserialize<'de> for Members<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Members(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Members<'de> {
    type Value = Self;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some((name, value)) = map.next_entry::<String, Option<&RawValue>>()? {
            self.0.extend(value.map(|value| (name, value)));
        }
        Ok(self)
    }
}

/// One level of a JSON value.
enum Json<'a> {
    Scalar,
    Array(Vec<&'a RawValue>),
    Object(Vec<(String, &'a RawValue)>),
    /// An object with a reserved member, which spells a tree out.
    Explicit(Vec<(String, &'a RawValue)>),
}

/// Where a value stands, which decides what a plain object means.
#[derive(Clone, Copy)]
enum Place {
    Item,
    Argument,
}

struct Reader<'a> {
    source: &'a str,
}

impl<'a> Reader<'a> {
    fn top_level(&self) -> Result<Vec<Tree>, ParseError> {
        let Some(root) = self.parse::<Option<&RawValue>>(self.source)? else { return Ok(Vec::new()) };
        Ok(match self.open(root, 1)? {
            Json::Array(elements) => self.items(elements, 2)?,
            Json::Object(members) => {
                // The top level is in order and an object is not, so two nodes need a group.
                let items = self.item_members(members, 2)?;
                if items.iter().filter(|item| item.key.is_none()).count() > 1 {
                    vec![Tree::group(items)]
                } else {
                    items
                }
            }
            Json::Scalar | Json::Explicit(_) => vec![self.tree(root, Place::Item, 2)?],
        })
    }

    fn tree(&self, raw: &'a RawValue, place: Place, depth: usize) -> Result<Tree, ParseError> {
        Ok(match (self.open(raw, depth)?, place) {
            (Json::Scalar, _) => self.value(raw)?,
            (Json::Array(elements), _) => Tree::list(self.items(elements, depth + 1)?),
            (Json::Explicit(members), _) => self.explicit(raw, members, depth)?,
            (Json::Object(members), Place::Argument) => Tree::group(self.arguments(members, depth + 1)?),
            (Json::Object(members), Place::Item) => match <[Tree; 1]>::try_from(self.item_members(members, depth)?) {
                Ok([node]) if node.key.is_none() => node,
                Ok(keyed) => Tree::group(keyed.into()),
                Err(several) => Tree::group(several),
            },
        })
    }

    fn items(&self, elements: Vec<&'a RawValue>, depth: usize) -> Result<Vec<Tree>, ParseError> {
        elements.into_iter().map(|element| self.tree(element, Place::Item, depth)).collect()
    }

    fn item_members(&self, members: Vec<(String, &'a RawValue)>, depth: usize) -> Result<Vec<Tree>, ParseError> {
        let item = |(name, raw)| match self.open(raw, depth)? {
            Json::Object(members) => Ok(Tree::node(name, self.arguments(members, depth + 1)?)),
            Json::Array(elements) if self.holds_nodes(&elements, depth)? => {
                Ok(Tree::node(name, self.items(elements, depth + 1)?))
            }
            _ => self.argument(name, raw, depth),
        };
        members.into_iter().map(item).collect()
    }

    /// Whether an array holds the children of a node, and is not a list of values.
    fn holds_nodes(&self, elements: &[&'a RawValue], depth: usize) -> Result<bool, ParseError> {
        for element in elements {
            match self.open(element, depth)? {
                Json::Object(_) => {}
                Json::Explicit(members) if members.iter().all(|(name, _)| name != "$value") => {}
                _ => return Ok(false),
            }
        }
        Ok(!elements.is_empty())
    }

    fn arguments(&self, members: Vec<(String, &'a RawValue)>, depth: usize) -> Result<Vec<Tree>, ParseError> {
        members.into_iter().map(|(key, raw)| self.argument(key, raw, depth)).collect()
    }

    fn argument(&self, key: String, raw: &'a RawValue, depth: usize) -> Result<Tree, ParseError> {
        let tree = self.tree(raw, Place::Argument, depth)?;
        match tree.key {
            None => Ok(tree.with_key(key)),
            Some(_) => Err(self.error(raw, format!("this has the key {key:?} already, so it takes no \"$key\""))),
        }
    }

    fn explicit(
        &self,
        whole: &RawValue,
        members: Vec<(String, &'a RawValue)>,
        depth: usize,
    ) -> Result<Tree, ParseError> {
        let is_kind = |name: &str| matches!(name, "$value" | "$node" | "$list" | "$group");
        let (kinds, others): (Vec<_>, Vec<_>) = members.into_iter().partition(|(name, _)| is_kind(name));
        let mut tree = match kinds.as_slice() {
            [(name, raw)] if name == "$value" => self.value(raw)?,
            [(name, raw)] if name == "$node" => Tree::node(self.scalar(raw)?, Vec::new()),
            [(name, raw)] if name == "$list" => Tree::list(self.items(self.array(raw)?, depth + 1)?),
            [(_, raw)] => Tree::group(self.items(self.array(raw)?, depth + 1)?),
            _ => {
                let cause =
                    r#"an object with a "$" member needs exactly one of "$value", "$node", "$list" and "$group""#;
                return Err(self.error(whole, cause));
            }
        };
        for (name, raw) in others {
            match (name.as_str(), tree.kind) {
                ("$key", _) if tree.key.is_none() => tree.key = Some(self.scalar(raw)?),
                ("$children", Kind::Node) => tree.children.extend(self.items(self.array(raw)?, depth + 1)?),
                (field::KIND, Kind::Value) => {
                    let kind = CellKind::from_name(&self.scalar(raw)?).ok_or_else(|| {
                        self.error(raw, "the kinds are number, date, time, datetime, duration, flag and text")
                    })?;
                    tree.fields.retain(|(name, _)| name != field::KIND);
                    tree.fields.insert(0, (field::KIND.to_owned(), kind.name().to_owned()));
                }
                ("$fields", Kind::Value) => {
                    for pair in self.array(raw)? {
                        let [name, value] = self.array(pair)?[..] else {
                            return Err(self.error(pair, "expected a field's name and value"));
                        };
                        tree.fields.push((self.scalar(name)?, self.scalar(value)?));
                    }
                }
                (_, Kind::Value) if !name.starts_with(RESERVED) => {
                    for value in if raw.get().starts_with('[') { self.array(raw)? } else { vec![raw] } {
                        tree.fields.push((name.clone(), self.scalar(value)?));
                    }
                }
                _ => return Err(self.error(raw, format!("the member {name:?} does not belong here"))),
            }
        }
        Ok(tree)
    }

    fn open(&self, raw: &'a RawValue, depth: usize) -> Result<Json<'a>, ParseError> {
        if depth > Tree::MAX_DEPTH {
            return Err(self.error(raw, LimitError::Depth));
        }
        let text = raw.get();
        Ok(if text.starts_with('{') {
            let Members(members) = self.parse(text)?;
            let explicit = members.iter().any(|(name, _)| name.starts_with(RESERVED));
            if explicit { Json::Explicit(members) } else { Json::Object(members) }
        } else if text.starts_with('[') {
            Json::Array(self.array(raw)?)
        } else {
            Json::Scalar
        })
    }

    fn array(&self, raw: &'a RawValue) -> Result<Vec<&'a RawValue>, ParseError> {
        if !raw.get().starts_with('[') {
            return Err(self.error(raw, "expected an array"));
        }
        let elements: Vec<_> = self.parse::<Vec<Option<&RawValue>>>(raw.get())?.into_iter().flatten().collect();
        if elements.len() > Tree::MAX_NODES { Err(self.error(raw, LimitError::Nodes)) } else { Ok(elements) }
    }

    /// A number or a boolean is typed, and a string is text that its column will parse.
    fn value(&self, raw: &'a RawValue) -> Result<Tree, ParseError> {
        Ok(match raw.get() {
            "true" => Tree::typed(CellKind::Flag, "yes"),
            "false" => Tree::typed(CellKind::Flag, "no"),
            text if text.starts_with(['"', '[', '{']) => Tree::value(self.scalar(raw)?),
            number if number.contains(['e', 'E']) => match number.parse::<f64>() {
                Ok(number) if number.is_finite() => Tree::typed(CellKind::Number, number.to_string()),
                _ => return Err(self.error(raw, "this number is too large")),
            },
            number => Tree::typed(CellKind::Number, number),
        })
    }

    fn scalar(&self, raw: &'a RawValue) -> Result<String, ParseError> {
        match raw.get() {
            text if text.starts_with('"') => self.parse(text),
            text if text.starts_with(['[', '{']) => Err(self.error(raw, "expected a string or a number")),
            text => Ok(text.to_owned()),
        }
    }

    fn parse<T: Deserialize<'a>>(&self, part: &'a str) -> Result<T, ParseError> {
        serde_json::from_str(part).map_err(|error| {
            let line_start: usize = part.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
            let message = error.to_string();
            let cause = message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause);
            let offset = self.offset(part) + line_start + error.column().saturating_sub(1);
            ParseError::at(self.source, offset, format!("invalid JSON: {cause}"))
        })
    }

    fn error(&self, raw: &RawValue, cause: impl ToString) -> ParseError {
        ParseError::at(self.source, self.offset(raw.get()), cause)
    }

    /// Where `part`, a slice of the source, starts.
    fn offset(&self, part: &str) -> usize {
        part.as_ptr().addr() - self.source.as_ptr().addr()
    }
}
