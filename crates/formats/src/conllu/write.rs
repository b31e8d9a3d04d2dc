//! Writes dependency trees as CoNLL-U.

use sentplan_tree::{Kind, Tree, field};

use crate::WriteError;

struct Line<'a> {
    word: &'a Tree,
    /// The ID of the head, and 0 for the root.
    head: usize,
}

/// Writes the sentences of one text as a CoNLL-U document: `# newdoc`, and then each sentence with a blank line after
/// it. Only FORM, HEAD, DEPREL and `SpaceAfter` are filled in.
pub fn write_conllu(sentences: &[Tree]) -> Result<String, WriteError> {
    let mut blocks = Vec::new();
    for sentence in sentences {
        sentence.check_limits().map_err(WriteError::new)?;
        let mut lines = Vec::new();
        flatten(sentence, &mut lines)?;
        blocks.push(lines);
    }
    let mut next_is_glued = blocks.iter().flatten().skip(1).map(|line| line.word.field(field::GLUED).is_some());
    let mut conllu = "# newdoc\n".to_owned();
    for lines in &blocks {
        let (mut text, mut rows) = (String::new(), String::new());
        for (id, Line { word, head }) in (1..).zip(lines) {
            let (space, miscellany) =
                if next_is_glued.next() == Some(true) { ("", "SpaceAfter=No") } else { (" ", "_") };
            let relation = word.key.as_deref().unwrap_or(if *head == 0 { "root" } else { "dep" });
            let (form, relation) = (column(&word.label)?, column(relation)?);
            text.extend([form, space]);
            rows += &format!("{id}\t{form}\t_\t_\t_\t_\t{head}\t{relation}\t_\t{miscellany}\n");
        }
        conllu += &format!("# text = {}\n{rows}\n", text.trim_end());
    }
    Ok(conllu)
}

/// Appends the words of `word`'s subtree in order, and returns the index of its own. Without a marker, it comes first.
fn flatten<'a>(word: &'a Tree, lines: &mut Vec<Line<'a>>) -> Result<usize, WriteError> {
    if !matches!(word.kind, Kind::Node | Kind::Value) {
        return Err(WriteError::new(format!("a dependency tree has no place for this {:?}", word.kind)));
    }
    let (before, after) = match word.children.iter().position(|child| child.kind == Kind::Head) {
        Some(marker) => (&word.children[..marker], &word.children[marker + 1..]),
        None => (&[][..], &word.children[..]),
    };
    let mut dependents = before.iter().map(|child| flatten(child, lines)).collect::<Result<Vec<_>, _>>()?;
    let own = lines.len();
    lines.push(Line { word, head: 0 });
    for child in after {
        dependents.push(flatten(child, lines)?);
    }
    dependents.into_iter().for_each(|dependent| lines[dependent].head = own + 1);
    Ok(own)
}

fn column(text: &str) -> Result<&str, WriteError> {
    if text.trim().is_empty() || text.contains(['\t', '\n', '\r']) {
        return Err(WriteError::new(format!("a column of CoNLL-U cannot hold {text:?}")));
    }
    Ok(text)
}
