//! Finding a function in the library, and matching arguments to its parameters. This is done once, when parsing.

use super::ExpressionError;
use super::kinds::Kinds;
use super::library::{Function, functions};
use super::syntax::{Call, Node};
use crate::check::did_you_mean;

/// An argument, with its name if it is given by name.
pub(super) type Argument<'a> = (Option<&'a str>, Node);

/// Other names of functions, from MiniJinja and Python.
const ALIASES: [(&str, &str); 6] = [
    ("count", "length"),
    ("len", "length"),
    ("strip", "trim"),
    ("startingwith", "startswith"),
    ("endingwith", "endswith"),
    ("d", "default"),
];

/// `name(input, ...)`.
pub(super) fn function(name: &str, mut arguments: Vec<Argument>) -> Result<Node, ExpressionError> {
    if matches!(name, "max" | "min") && arguments.len() > 1 {
        return call(name, Node::List(arguments.into_iter().map(|(_, node)| node).collect()), Vec::new());
    }
    if arguments.first().is_none_or(|(name, _)| name.is_some()) {
        return Err(ExpressionError::new(format!("{} needs a value to work on", find(name)?.name)));
    }
    let (_, input) = arguments.remove(0);
    call(name, input, arguments)
}

/// `input is name(...)`.
pub(super) fn test(name: &str, input: Node, arguments: Vec<Argument>) -> Result<Node, ExpressionError> {
    match name {
        "given" | "defined" if arguments.is_empty() => Ok(Node::Given(Box::new(input))),
        "undefined" | "none" if arguments.is_empty() => Ok(Node::Not(Box::new(Node::Given(Box::new(input))))),
        _ if find(name).is_ok_and(|function| function.output == Kinds::BOOL) => call(name, input, arguments),
        _ => {
            let tests = functions().filter(|function| function.output == Kinds::BOOL).map(|function| function.name);
            let hint = did_you_mean(
                name,
                ["given", "topic", "mentioned", "last", "repeated", "echoed", "sole"].into_iter().chain(tests),
            );
            Err(ExpressionError::new(format!("there is no test \"{name}\"{hint}")))
        }
    }
}

/// `input|name(...)` or `input.name(...)`.
pub(super) fn call(name: &str, input: Node, mut arguments: Vec<Argument>) -> Result<Node, ExpressionError> {
    let (function, is_mapped) = match (unaliased(name), arguments.as_slice()) {
        ("default", [_]) => return Ok(Node::Default(Box::new(input), Box::new(arguments.remove(0).1))),
        ("default", _) => return Err(ExpressionError::new("default takes one argument, as in default(0)")),
        ("map", [(Some("attribute"), _)]) => (find("attr")?, true),
        ("map", [(None, Node::Constant(name)), ..]) => {
            let function = find(&name.to_string())?;
            arguments.remove(0);
            (function, true)
        }
        ("map", _) => return Err(ExpressionError::new("map takes a filter's name in quotes, as in map('cap')")),
        (name, _) => (find(name)?, false),
    };
    let arguments =
        positions(function, arguments).map_err(|cause| ExpressionError::new(format!("{} {cause}", function.name)))?;
    Ok(Node::Call(Box::new(Call { function, input, arguments, is_mapped })))
}

fn unaliased(name: &str) -> &str {
    ALIASES.into_iter().find(|(alias, _)| *alias == name).map_or(name, |(_, name)| name)
}

pub(super) fn find(name: &str) -> Result<&'static Function, ExpressionError> {
    let own = unaliased(name);
    functions().find(|function| function.name == own).ok_or_else(|| {
        let hint = did_you_mean(name, functions().map(|function| function.name).chain(["default", "map"]));
        ExpressionError::new(format!("there is no filter or function \"{name}\"{hint}"))
    })
}

fn positions(function: &Function, arguments: Vec<Argument>) -> Result<Vec<Option<Node>>, String> {
    let names = || function.parameters.iter().map(|(name, _)| *name);
    let mut placed = Vec::new();
    for (index, (name, node)) in arguments.into_iter().enumerate() {
        let index = match name {
            Some(name) => names()
                .position(|known| known == name)
                .ok_or_else(|| format!("has no argument \"{name}\"{}", did_you_mean(name, names())))?,
            None => index,
        };
        let Some((name, takes)) = function.parameters.get(index) else {
            let names = names().collect::<Vec<_>>().join(", ");
            return Err(if names.is_empty() { "takes no arguments".into() } else { format!("takes only: {names}") });
        };
        if let Some(value) = node.constant() {
            takes.check(value).map_err(|cause| format!("cannot take {} as its {name}: {cause}", value.literal()))?;
        }
        placed.resize(placed.len().max(index + 1), None);
        if !matches!(node, Node::Blank) && placed[index].replace(node).is_some() {
            return Err(format!("is given its {name} twice"));
        }
    }
    match names().take(function.required).enumerate().find(|(index, _)| placed.get(*index).is_none_or(Option::is_none))
    {
        Some((_, name)) => Err(format!("needs its argument \"{name}\"")),
        None => Ok(placed),
    }
}
