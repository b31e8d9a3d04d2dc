//! Rule files on disk, with errors that name them.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use anyhow::{Context, anyhow};
use sentplan_rules::{Faults, RuleFile};

use super::print::{self, counted};

const SHOWN_FAULTS: usize = 20;

/// The text of a file, which may have faults.
pub fn read_unchecked(path: &Path) -> anyhow::Result<String> {
    crate::rule_file::read(path).with_context(|| format!("cannot read the rule file {}", path.display()))
}

/// The text of a file that can be used. Otherwise its faults are printed.
pub fn read(path: &Path) -> anyhow::Result<String> {
    let text = read_unchecked(path)?;
    RuleFile::parse(&text).map_err(|faults| refusal(path, &faults))?;
    Ok(text)
}

/// Prints the faults of a file by line, and gives the error to end with.
pub fn refusal(path: &Path, Faults(faults): &Faults) -> anyhow::Error {
    let errors = faults.iter().filter(|fault| !fault.is_warning);
    let lines = Vec::from_iter(errors.map(|fault| print::rule_fault(path, &fault.into())));
    print::first_of(&lines, lines.len(), SHOWN_FAULTS).for_each(print::note);
    anyhow!("the rule file {} has {}", path.display(), counted(lines.len(), "fault"))
}

/// What a file that is to be added to holds, if there is one. It must be a rule file, or it would be lost.
pub fn existing(path: &Path) -> anyhow::Result<Option<String>> {
    match fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Ok(old) if old.len() == 0 => Ok(None),
        _ => read(path).map(Some).with_context(|| format!("{} exists, and is left as it is", path.display())),
    }
}

/// Whatever happens, the file holds its old content or all of the new.
pub fn write(path: &Path, text: &str) -> anyhow::Result<()> {
    let replace = || -> io::Result<()> {
        let old = fs::metadata(path).ok().filter(|old| old.is_file() && old.len() > 0);
        let Some(old) = old else { return fs::write(path, text) };
        let path = fs::canonicalize(path)?;
        let mut draft = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
        draft.write_all(text.as_bytes())?;
        draft.as_file().set_permissions(old.permissions())?;
        draft.as_file().sync_all()?;
        Ok(draft.persist(path).map(drop)?)
    };
    replace().with_context(|| format!("cannot write {}", path.display()))
}
