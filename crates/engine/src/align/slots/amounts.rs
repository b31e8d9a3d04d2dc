//! Amounts of money. Examples that only have "£6,950" must not teach "£6,950.5".

use sentplan_rules::is_currency_sign;

use super::places::Place;
use super::search::{Found, Search};

/// The forms with as many decimals as a number needs, each with the one that money takes instead.
const FOR_MONEY: [(&str, &str); 2] = [("fixed", "amount"), ("plain", "amount(grouped=false)")];

/// Gives a value the forms of money, if it mostly stands beside a currency sign and never with just one decimal. A column that
/// declares its form keeps it.
pub(super) fn use_forms_of_money(search: &Search, found: &mut Found, places: &[&Place]) {
    if search.corpus.columns.get(&found.candidate.value).is_some_and(|column| column.declared.form.is_some()) {
        return;
    }
    let mut beside_sign = 0;
    for place in places {
        let (text, bytes) = (search.texts[search.corpus.row(place.sighting.row).entry].text, &place.sighting.bytes);
        if matches!(text[bytes.clone()].as_bytes(), [.., b'.' | b',', _]) {
            return;
        }
        let (before, after) = (text[..bytes.start].trim_end(), text[bytes.end..].trim_start());
        beside_sign += usize::from(before.ends_with(is_currency_sign) || after.starts_with(is_currency_sign));
    }
    if 2 * beside_sign > places.len() {
        for form in &mut found.candidate.forms {
            if let Some((usual, money)) = FOR_MONEY.iter().find(|(usual, _)| form.trim_start_matches("abs|") == *usual)
            {
                *form = form.replace(usual, money);
            }
        }
    }
}
