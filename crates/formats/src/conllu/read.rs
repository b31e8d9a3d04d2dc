//! Reads the lines of CoNLL-U.

use sentplan_tree::{LimitError, LogicalForm, Tree};

use super::sentence::{self, Sentence, Token, Word};
use crate::fault::Flaw;
use crate::text::{composed, excerpt, offset_in};

/// All the sentences of `conllu` as one text.
pub(crate) fn logical_form(conllu: &str) -> Result<LogicalForm, Flaw> {
    let sentences: Vec<Sentence> = sentences(conllu).collect::<Result<_, _>>()?;
    if sentences.is_empty() {
        return Err(Flaw::new(0, "the parse has no words"));
    }
    sentence::logical_form(&sentences, None)
}

/// One result for each block of lines that has words.
pub(super) fn sentences(conllu: &str) -> impl Iterator<Item = Result<Sentence, Flaw>> {
    let mut lines = conllu.lines();
    std::iter::from_fn(move || {
        let mut sentence = Sentence::default();
        let mut flaw = None;
        for line in lines.by_ref() {
            let offset = offset_in(conllu, line);
            if let Some(comment) = line.trim_start().strip_prefix('#') {
                sentence.starts_document |= comment.trim_start().starts_with("newdoc");
            } else if !line.trim().is_empty() {
                sentence.offset = if sentence.tokens.is_empty() { offset } else { sentence.offset };
                flaw = flaw.or_else(|| add_line(&mut sentence, line).err().map(|cause| Flaw::new(offset, cause)));
            } else if flaw.is_some() || !sentence.tokens.is_empty() {
                break;
            }
        }
        match flaw {
            Some(flaw) => Some(Err(flaw)),
            None if sentence.tokens.is_empty() => None,
            None => Some(sentence.check().map(|()| sentence)),
        }
    })
}

fn add_line(sentence: &mut Sentence, line: &str) -> Result<(), String> {
    let columns: Vec<&str> = line.trim().splitn(11, '\t').map(str::trim).collect();
    let [id, form, _, _, _, _, head, relation, _, miscellany] = columns[..] else {
        return Err(format!("expected 10 columns with tabs between them, found {}", excerpt(line)));
    };
    if id.contains('.') {
        return Ok(());
    } else if form.is_empty() {
        return Err("this word is blank; collapse the white space of the texts before parsing them".to_owned());
    } else if sentence.words.len() >= Tree::MAX_NODES {
        return Err(LimitError::Nodes.to_string());
    }
    let number = |text: &str, what| {
        text.parse::<usize>().map_err(|_| format!("expected a number as {what}, found {}", excerpt(text)))
    };
    let (first, last) = id.split_once('-').unwrap_or((id, id));
    let (first, last, next) = (number(first, "ID")?, number(last, "ID")?, sentence.words.len() + 1);
    let in_token = sentence.tokens.last().is_some_and(|token| token.words.end >= next);
    if first != next || last < first || in_token && id.contains('-') {
        return Err(format!("expected word {next}, found {}; a blank line must end each sentence", excerpt(id)));
    }
    if !in_token {
        let space_after = !miscellany.split('|').any(|entry| entry == "SpaceAfter=No");
        sentence.tokens.push(Token { form: composed(form), words: first - 1..last, space_after });
    }
    if !id.contains('-') {
        let head = number(head, "HEAD (the file needs a dependency parse, not only tags)")?.checked_sub(1);
        sentence.words.push(Word { form: composed(form), head, relation: composed(relation) });
    }
    Ok(())
}
