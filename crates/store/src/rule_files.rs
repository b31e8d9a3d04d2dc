//! A model's two rule files and its list of corrections, as the named values that files and databases both hold.

use sentplan_model::{Model as Published, UserRules};
use sentplan_rules::RuleFile;

use crate::format::{from_json, to_json};
use crate::{Error, schema};

pub(crate) const LEARNED_RULES: &str = "learned_rules";
pub(crate) const LABELS: &str = "labels";
pub(crate) const USER_RULES: &str = "user_rules";
pub(crate) const CORRECTIONS: &str = "corrections";

/// The file is empty for a model that has learned nothing, since a rule file without rules is a faulty one.
pub(crate) fn learned(published: &Published) -> Result<[(&'static str, Vec<u8>); 2], Error> {
    let file = published.learned();
    let text = if file.rules.is_empty() { String::new() } else { file.to_toml() };
    let labels = schema::Labels { fields: published.fields().to_vec(), silent: published.silent().to_vec() };
    Ok([(LEARNED_RULES, text.into()), (LABELS, to_json(&labels)?)])
}

pub(crate) fn user(published: &Published) -> Result<[(&'static str, Vec<u8>); 2], Error> {
    let user = published.user();
    Ok([(USER_RULES, user.text.clone().into()), (CORRECTIONS, to_json(&schema::Corrections::new(user)?)?)])
}

pub(crate) fn read_user(text: &[u8], corrections: &[u8]) -> Result<UserRules, Error> {
    from_json::<schema::Corrections>(corrections)?.restore(str::from_utf8(text).map_err(Error::damaged)?.to_owned())
}

pub(crate) fn read(learned: &[u8], labels: &[u8], user: UserRules) -> Result<Published, Error> {
    let learned = match str::from_utf8(learned).map_err(Error::damaged)? {
        "" => RuleFile::default(),
        text => RuleFile::parse(text).map_err(Error::Rules)?,
    };
    let schema::Labels { fields, silent } = from_json(labels)?;
    Published::restore(learned, fields, silent, user).map_err(Error::Rules)
}

/// Rules for [`Model::greeting`](crate::Model::greeting) that this version would never learn.
#[cfg(test)]
pub(crate) fn rules_of_another_version() -> RuleFile {
    RuleFile::parse(r#"rules.Text = [{ plan = "greet(name)", say = "Hail, {name}!", doubt = 0.1 }]"#).unwrap()
}
