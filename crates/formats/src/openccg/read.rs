//! Reads the `node`/`rel` syntax.

use std::collections::HashSet;

use sentplan_tree::{Dialect, Kind, LogicalForm, Tree, field};

use super::{VARIABLE, satop};
use crate::fault::{Fault, Flaw};
use crate::source::Source;
use crate::xml::{Element, Records};

/// Reads every `<lf>` in `xml`, in either syntax, as the sentences of one text. The elements may stand side by side or
/// inside any others. `name` stands for the file in messages.
pub fn parse_openccg(name: &str, xml: &str) -> Result<LogicalForm, Fault> {
    let source = Source::new(name, xml);
    from_xml(&source.text).map_err(|flaw| source.fault(flaw))
}

pub(crate) fn from_xml(xml: &str) -> Result<LogicalForm, Flaw> {
    let elements: Vec<Element> = Records::new(xml, &["lf"]).take(Tree::MAX_NODES).collect::<Result<_, _>>()?;
    from_elements(&elements)
}

pub(crate) fn from_elements(elements: &[Element]) -> Result<LogicalForm, Flaw> {
    let first = elements.first().ok_or_else(|| Flaw::new(0, "expected an <lf> element"))?;
    let mut form = LogicalForm::new(Dialect::OpenCcg, elements.iter().map(sentence).collect::<Result<_, _>>()?);
    form.tree.check_limits().map_err(|limit| first.flaw(format!("in the logical form, {limit}")))?;
    form.tree.normalize();
    Ok(form)
}

fn sentence(lf: &Element) -> Result<Tree, Flaw> {
    if lf.name != "lf" {
        return Err(lf.flaw(format!("expected <lf>, found <{}>", lf.name)));
    } else if lf.only_children()?.is_empty() {
        return Err(lf.flaw("this <lf> is empty"));
    }
    let converted = satop::is_used_in(lf).then(|| satop::to_node_rel(lf)).transpose()?;
    let lf = converted.as_ref().unwrap_or(lf);
    let (mut ids, mut pending) = (HashSet::new(), vec![lf]);
    while let Some(element) = pending.pop() {
        ids.extend(element.attribute("id").filter(|_| element.name == "node").map(|id| split_id(id).0));
        pending.extend(&element.children);
    }
    Reader { ids }.one_node_or_group(lf)
}

struct Reader<'a> {
    /// The ids that a reference can point at.
    ids: HashSet<&'a str>,
}

impl<'a> Reader<'a> {
    fn one_node_or_group(&mut self, element: &'a Element) -> Result<Tree, Flaw> {
        match element.only_children()? {
            [only] if only.name == "node" => self.tree(only),
            _ => Ok(Tree::new(Kind::Group, &element.name, self.children(element)?)),
        }
    }

    fn children(&mut self, element: &'a Element) -> Result<Vec<Tree>, Flaw> {
        let mut children = Vec::new();
        for child in element.only_children()? {
            children.push(self.tree(child)?);
        }
        Ok(children)
    }

    fn tree(&mut self, element: &'a Element) -> Result<Tree, Flaw> {
        if element.name == "rel" {
            return Ok(self.one_node_or_group(element)?.with_key(element.required("name")?));
        }
        let mut tree = self.without_children(element)?;
        tree.children = self.children(element)?;
        Ok(tree)
    }

    fn without_children(&mut self, element: &'a Element) -> Result<Tree, Flaw> {
        let (mut tree, taken): (Tree, &[&str]) = match (element.attribute("id"), element.attribute("idref")) {
            _ if element.name != "node" => (Tree::new(Kind::Group, &element.name, Vec::new()), &[]),
            (Some(_), Some(_)) => return Err(element.flaw("a <node> has an `id` or an `idref`, not both")),
            (None, Some(idref)) if self.ids.contains(split_id(idref).0) => {
                (Tree::new(Kind::Reference, split_id(idref).0, Vec::new()), &["idref"])
            }
            (id, idref) => {
                let mut node = Tree::node(element.attribute("pred").unwrap_or_default(), Vec::new());
                if let Some((id, semantic_type)) = id.or(idref).map(split_id) {
                    self.ids.insert(id);
                    node.fields.push((field::ID.to_owned(), id.to_owned()));
                    node.fields.extend(semantic_type.map(|name| (field::TYPE.to_owned(), name.to_owned())));
                }
                node.fields.extend(idref.map(|_| (VARIABLE.to_owned(), String::new())));
                (node, &["id", "idref", "pred"])
            }
        };
        tree.fields.extend(element.attributes.iter().filter(|(name, _)| !taken.contains(&name.as_str())).cloned());
        Ok(tree)
    }
}

/// The name and the type of a nominal.
pub(super) fn split_id(id: &str) -> (&str, Option<&str>) {
    id.split_once(':').map_or((id, None), |(name, semantic_type)| (name, Some(semantic_type)))
}
