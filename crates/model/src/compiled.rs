//! A model's rule files, as their authors left them and as the decoder has them.

use std::sync::{Arc, OnceLock};

use sentplan_rules::{Derivation, Faults, Grammar, Output, RuleFile};

use crate::rewrite::{Line, Lines, Roles, Side, combine, end_all_rules, restrict};

/// A rule file as its author left it.
pub(crate) struct Source {
    pub file: RuleFile,
    side: Side,
    /// Made when first needed. A model that nobody reviews or corrects never needs them.
    roles: OnceLock<Roles>,
}

impl Source {
    pub fn new(side: Side, file: RuleFile) -> Self {
        Self { file, side, roles: OnceLock::new() }
    }

    pub fn roles(&self) -> &Roles {
        self.roles.get_or_init(|| Roles::new(self.side, &self.file))
    }
}

/// A rule file as the decoder has it.
pub(crate) struct Compiled {
    pub grammar: Grammar,
    content: Content,
}

enum Content {
    Unchanged(Arc<Source>),
    /// With the line that each wording was made from.
    Rewritten(Box<(RuleFile, Lines)>),
}

impl Compiled {
    /// One file under the bans and preferences of the `user`'s.
    pub fn one(
        source: &Arc<Source>,
        user: &RuleFile,
        silent: &[String],
        earlier: Option<&Self>,
    ) -> Result<Self, Faults> {
        if !restricts(user) {
            let grammar = compile(&source.file, source.side == Side::Learned, silent, earlier)?;
            return Ok(Self { grammar, content: Content::Unchanged(source.clone()) });
        }
        let (mut file, lines) = (source.file.clone(), restrict(source.roles(), user));
        file.rules = lines.iter().map(|(rule, all)| (rule.clone(), all.iter().map(Line::wording).collect())).collect();
        file.bans.extend(Vec::from_iter(user.bans.iter().filter(|phrase| !file.bans.contains(phrase)).cloned()));
        file.banned_wordings.clone_from(&user.banned_wordings);
        file.banned_sentences.clone_from(&user.banned_sentences);
        Self::rewritten(file, lines, silent, earlier)
    }

    /// The user's file and the learned one as one.
    pub fn both(own: &Source, learned: &Source, silent: &[String], earlier: Option<&Self>) -> Result<Self, Faults> {
        let [own_lines, learned_lines] = [own, learned].map(|source| restrict(source.roles(), &own.file));
        let (file, lines) =
            combine((&own.file, own.roles(), &own_lines), (&learned.file, learned.roles(), &learned_lines));
        Self::rewritten(file, lines, silent, earlier)
    }

    fn rewritten(mut file: RuleFile, lines: Lines, silent: &[String], earlier: Option<&Self>) -> Result<Self, Faults> {
        if !file.banned_wordings.is_empty() || !file.banned_sentences.is_empty() {
            end_all_rules(&mut file);
        }
        let is_learned = lines.values().flatten().any(|line| line.side == Side::Learned);
        Ok(Self {
            grammar: compile(&file, is_learned, silent, earlier)?,
            content: Content::Rewritten(Box::new((file, lines))),
        })
    }

    pub fn file(&self) -> &RuleFile {
        match &self.content {
            Content::Unchanged(source) => &source.file,
            Content::Rewritten(rewritten) => &rewritten.0,
        }
    }

    /// The line that each wording was made from.
    pub fn origins(&self) -> &Lines {
        match &self.content {
            Content::Unchanged(source) => &source.roles().lines,
            Content::Rewritten(rewritten) => &rewritten.1,
        }
    }

    /// The line that a step of a derivation was made from. A guess has none.
    pub fn origin(&self, step: &Derivation) -> Option<&Line> {
        self.origins().get(&step.name)?.get(step.index)
    }

    /// Names each wording by its id in the user's or the learned file.
    pub fn restore_ids(&self, output: &mut Output) {
        if matches!(self.content, Content::Unchanged(_)) {
            return;
        }
        let mut steps = output.explanation.iter_mut().flat_map(|it| &mut it.steps);
        let mut pending: Vec<&mut Derivation> = output.derivation.iter_mut().collect();
        while let Some(next) = pending.pop() {
            next.rule = self.origin(next).map_or(next.rule, |line| line.root);
            steps.next().into_iter().for_each(|step| step.rule = next.rule);
            pending.extend(next.children.iter_mut().rev());
        }
    }
}

/// Whether a file bans or prefers anything.
pub(crate) fn restricts(file: &RuleFile) -> bool {
    [&file.bans, &file.banned_wordings, &file.banned_sentences, &file.preferred].iter().any(|list| !list.is_empty())
}

/// `earlier` is what the file replaces, which saves time if it only adds to that.
fn compile(
    file: &RuleFile,
    is_learned: bool,
    silent: &[String],
    earlier: Option<&Compiled>,
) -> Result<Grammar, Faults> {
    let grammar = earlier.map_or_else(|| Grammar::compile(file), |it| it.grammar.compile_next(it.file(), file))?;
    // In a file that a person wrote, `omit = true` is the declaration.
    Ok(if is_learned { grammar.with_silent(silent.iter().map(String::as_str)) } else { grammar })
}
