//! Converts between the `satop` syntax of hybrid logic and the `node`/`rel` syntax.

use std::collections::HashSet;

use super::read::split_id;
use crate::fault::Flaw;
use crate::xml::Element;

/// Each operator, and the element that stands for it.
const OPERATORS: [(&str, &str); 3] = [("xor", "one-of"), ("opt", "opt"), ("conj", "atts")];

pub(super) fn is_used_in(lf: &Element) -> bool {
    lf.children.iter().any(|child| matches!(child.name.as_str(), "satop" | "op" | "nom"))
}

pub(super) fn to_node_rel(lf: &Element) -> Result<Element, Flaw> {
    let mut converted = element("lf", [], lf.offset);
    converted.children = Converter::default().each(lf)?;
    Ok(converted)
}

#[derive(Default)]
struct Converter<'a> {
    described: HashSet<&'a str>,
}

impl<'a> Converter<'a> {
    fn each(&mut self, parent: &'a Element) -> Result<Vec<Element>, Flaw> {
        parent.only_children()?.iter().map(|child| self.formula(child)).collect()
    }

    fn formula(&mut self, formula: &'a Element) -> Result<Element, Flaw> {
        let children = formula.only_children()?;
        let nominal = children.split_first().filter(|(first, _)| first.name == "nom");
        match formula.name.as_str() {
            "satop" => self.node(formula, "nom", children),
            "nom" => self.node(formula, "name", &[]),
            _ if feature(formula)?.is_some() => {
                self.describe(element("atts", [], formula.offset), std::slice::from_ref(formula))
            }
            "diamond" => {
                let mut rel = element("rel", [("name", formula.required("mode")?)], formula.offset);
                rel.children = match nominal {
                    Some((nom, description)) => vec![self.node(nom, "name", description)?],
                    None => self.each(formula)?,
                };
                Ok(rel)
            }
            "op" => match (formula.required("name")?, nominal) {
                ("conj", Some((nom, description))) => self.node(nom, "name", description),
                ("conj", None) => self.describe(element("atts", [], formula.offset), children),
                (operator, _) => {
                    let known = OPERATORS.iter().find(|(known, _)| *known == operator);
                    let (_, name) =
                        known.ok_or_else(|| formula.flaw(format!("the operator {operator:?} is unknown")))?;
                    Ok(Element { children: self.each(formula)?, ..element(name, [], formula.offset) })
                }
            },
            other => Err(formula.flaw(format!("expected <satop>, <nom>, <prop>, <diamond> or <op>, found <{other}>"))),
        }
    }

    fn node(&mut self, nominal: &'a Element, attribute: &str, description: &'a [Element]) -> Result<Element, Flaw> {
        let (id, shared) = (nominal.required(attribute)?, nominal.attribute("shared"));
        let is_new = shared.is_none() && !description.is_empty() && self.described.insert(split_id(id).0);
        let mut node = element("node", [(if is_new { "id" } else { "idref" }, id)], nominal.offset);
        node.attributes.extend(shared.map(|shared| ("shared".to_owned(), shared.to_owned())));
        self.describe(node, description)
    }

    /// Adds features as attributes. A second value of a feature becomes an `<atts>`, like any other formula.
    fn describe(&mut self, mut target: Element, description: &'a [Element]) -> Result<Element, Flaw> {
        let mut named = HashSet::new();
        for formula in description {
            match feature(formula)? {
                Some((name, value)) if named.insert(name) => {
                    target.attributes.push((name.to_owned(), value.to_owned()))
                }
                _ => target.children.push(self.formula(formula)?),
            }
        }
        Ok(target)
    }
}

/// The attribute that stands for this formula, if one does.
fn feature(formula: &Element) -> Result<Option<(&str, &str)>, Flaw> {
    Ok(match (formula.name.as_str(), formula.children.as_slice()) {
        ("prop", _) => Some(("pred", formula.required("name")?)),
        ("diamond", [only]) if only.name == "prop" => Some((formula.required("mode")?, only.required("name")?)),
        _ => None,
    })
}

/// The formulas that stand for a `node`/`rel` element whose parent is named `parent`.
pub(super) fn from_node_rel(source: &Element, parent: &str) -> Vec<Element> {
    // Alternatives stand where their <one-of> does.
    let here = if source.name == "one-of" && parent == "rel" { "one-of in rel" } else { &source.name };
    let features = source.attributes.iter().filter(|(name, _)| !matches!(name.as_str(), "id" | "idref" | "shared"));
    let features = features.filter(|_| source.name != "rel").map(|(name, value)| {
        let prop = element("prop", [("name", value)], 0);
        if name == "pred" { prop } else { Element { children: vec![prop], ..element("diamond", [("mode", name)], 0) } }
    });
    let mut children: Vec<Element> =
        features.chain(source.children.iter().flat_map(|child| from_node_rel(child, here))).collect();
    let operator = |name, children| vec![Element { children, ..element("op", [("name", name)], 0) }];
    match source.name.as_str() {
        "node" => {
            let id = source.attribute("id").or(source.attribute("idref")).unwrap_or_default();
            let shared = source.attributes.iter().filter(|(name, _)| name == "shared").cloned();
            let stands_alone = !children.is_empty() && !matches!(parent, "rel" | "one-of in rel");
            let mut nominal =
                if stands_alone { element("satop", [("nom", id)], 0) } else { element("nom", [("name", id)], 0) };
            nominal.attributes.extend(shared);
            if stands_alone {
                return vec![Element { children, ..nominal }];
            }
            children.insert(0, nominal);
            if parent == "rel" || children.len() == 1 { children } else { operator("conj", children) }
        }
        "rel" => vec![Element {
            children,
            ..element("diamond", [("mode", source.attribute("name").unwrap_or_default())], 0)
        }],
        "atts" if source.children.is_empty() && children.len() == 1 && matches!(parent, "one-of" | "opt") => children,
        name => match OPERATORS.iter().find(|(_, known)| *known == name) {
            Some((name, _)) => operator(name, children),
            None => vec![Element { children, ..element(name, [], 0) }],
        },
    }
}

pub(super) fn element<const N: usize>(name: &str, attributes: [(&str, &str); N], offset: usize) -> Element {
    let attributes = attributes.map(|(name, value)| (name.to_owned(), value.to_owned())).into();
    Element { name: name.to_owned(), attributes, offset, ..Element::default() }
}
