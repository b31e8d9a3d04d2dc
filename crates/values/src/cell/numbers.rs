//! Numbers as spreadsheets save them, and as texts write them.

use std::cmp::Ordering;

use crate::{Decimal, Locale, ToPrimitive};

/// A signed whole number with so many digits is taken for a telephone number.
const SHORTEST_SIGNED_CODE: usize = 8;

/// A cell that is a number with a decimal point, with a decimal comma, or with either.
#[derive(Debug)]
pub(super) struct NumberCell {
    with_point: Option<Decimal>,
    with_comma: Option<Decimal>,
    /// Its currency or percent sign.
    pub sign: Option<char>,
    /// Whether it is like "007" or "+4930123456", and would lose something as a number.
    pub is_code: bool,
}

/// Whether a character is a sign such as `$` or `€`.
pub fn is_currency_sign(c: char) -> bool {
    matches!(c, '$' | '¢'..='¥' | '฿' | '￥' | '\u{20a0}'..='\u{20cf}')
}

fn is_unit_sign(c: char) -> bool {
    c == '%' || is_currency_sign(c)
}

pub(super) fn is_dash(cell: &str) -> bool {
    matches!(cell, "-" | "–" | "—")
}

fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Splits around the first ASCII character that fits. In so short a text that is faster than a search by character.
fn split_at_byte(text: &str, fits: impl Fn(u8) -> bool) -> Option<(&str, &str)> {
    text.bytes().position(fits).map(|at| (&text[..at], &text[at + 1..]))
}

/// The number that a text like "-1234.5" spells.
pub fn canonical_number(text: &str) -> Option<Decimal> {
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, "0"));
    let is_plain = [whole, fraction].iter().all(|part| (1..=60).contains(&part.len()) && is_digits(part));
    is_plain.then(|| text.parse().ok())?
}

impl NumberCell {
    fn only(number: Decimal, sign: Option<char>) -> Self {
        Self { with_point: Some(number), with_comma: None, sign, is_code: false }
    }

    pub(super) fn parse(cell: &str, is_typed: bool) -> Option<Self> {
        if is_typed {
            let figure = cell.strip_suffix('%');
            return Some(Self::only(denoised(canonical_number(figure.unwrap_or(cell))?), figure.map(|_| '%')));
        }
        if let Some(number) = bare(cell) {
            return Some(Self { with_comma: (number.scale() == 0).then_some(number), ..Self::only(number, None) });
        }
        Self::parse_any(cell)
    }

    fn parse_any(cell: &str) -> Option<Self> {
        let Some(start) = cell.bytes().position(|byte| byte.is_ascii_digit() || byte == b'.') else {
            // The accounting format shows zero as "$ -".
            let sign = cell.chars().find(|&c| is_unit_sign(c))?;
            return is_dash(cell.replacen(sign, "", 1).trim()).then(|| Self::only(Decimal::ZERO, Some(sign)));
        };
        let (before, rest) = cell.split_at(start);
        let (body, after) = rest.split_at(rest.bytes().rposition(|byte| byte.is_ascii_digit())? + 1);
        let (mut sign, mut polarity) = (None, None);
        for (c, leads) in before.chars().map(|c| (c, true)).chain(after.chars().map(|c| (c, false))) {
            match c {
                '-' | '\u{2212}' | '–' if polarity.is_none() => polarity = Some('-'),
                '+' | '(' if leads && polarity.is_none() => polarity = Some(c),
                ')' if !leads && polarity == Some('(') => polarity = Some('-'),
                _ if is_unit_sign(c) && sign.is_none() => sign = Some(c),
                _ if c.is_whitespace() => {}
                _ => return None,
            }
        }
        let (body, power) = match split_at_byte(body, |byte| matches!(byte, b'E' | b'e')) {
            // Without a sign or a fraction, "12E3" is more likely a code.
            Some((body, power)) if power.starts_with(['+', '-']) || body.contains(['.', ',']) => {
                (body, Some(power.parse().ok()?))
            }
            _ => (body, None),
        };
        let read = |mark| {
            // A figure with an exponent has no groups, so "6.000E+03" has one reading.
            let is_possible = power.is_none() || body.split(mark).all(is_digits);
            let size = decimal(body, mark, power.unwrap_or(0)).filter(|_| is_possible)?;
            Some(denoised(if polarity == Some('-') { -size } else { size }))
        };
        let with_point = read('.');
        let with_comma = if is_digits(body) { with_point } else { read(',') };
        let is_code = match polarity {
            None => body.len() > 1 && body.starts_with('0'),
            Some('+') => body.len() >= SHORTEST_SIGNED_CODE,
            Some('(') => return None,
            Some(_) => false,
        } && is_digits(cell.trim_start_matches('+'));
        with_point.or(with_comma).map(|_| Self { with_point, with_comma, sign, is_code })
    }

    /// The decimal mark, if only one makes the cell a number.
    pub(super) fn shown_mark(&self) -> Option<char> {
        match (self.with_point, self.with_comma) {
            (Some(_), None) => Some('.'),
            (None, Some(_)) => Some(','),
            _ => None,
        }
    }

    pub(super) fn is_ambiguous(&self) -> bool {
        self.with_point.zip(self.with_comma).is_some_and(|(one, other)| one != other)
    }

    pub(super) fn read(&self, mark: char) -> Option<Decimal> {
        if mark == ',' { self.with_comma } else { self.with_point }
    }
}

/// A cell such as "-1234.5", as most are: it has at most two decimals, so no language reads it otherwise.
fn bare(cell: &str) -> Option<Decimal> {
    let unsigned = cell.strip_prefix('-').unwrap_or(cell).as_bytes();
    let (whole, fraction) = match unsigned {
        [whole @ .., b'.', _] | [whole @ .., b'.', _, _] => (whole, &unsigned[whole.len() + 1..]),
        whole => (whole, &[][..]),
    };
    if !(1..=16).contains(&whole.len()) || matches!(whole, [b'0', _, ..]) {
        return None;
    }
    let add = |units: i64, digit: &u8| digit.is_ascii_digit().then(|| 10 * units + i64::from(digit - b'0'));
    let size = Decimal::new(whole.iter().chain(fraction).try_fold(0, add)?, fraction.len() as u32);
    Some(if unsigned.len() < cell.len() { -size } else { size })
}

/// Digits with a decimal mark, times ten to a power. The result keeps the decimals that are written.
fn decimal(body: &str, mark: char, power: i8) -> Option<Decimal> {
    let (whole, fraction) =
        split_at_byte(body, |byte| byte.is_ascii() && char::from(byte) == mark).unwrap_or((body, ""));
    if !is_digits(fraction) || !is_well_grouped(whole) {
        return None;
    }
    let mut digits = body.bytes().filter(u8::is_ascii_digit);
    // So many fit in a machine word, where arithmetic is faster.
    let first = digits.by_ref().take(18).fold(0, |units, digit| 10 * units + u64::from(digit - b'0'));
    let units =
        digits.try_fold(i128::from(first), |units, digit| units.checked_mul(10)?.checked_add((digit - b'0').into()))?;
    let scale = i32::try_from(fraction.len()).ok()? - i32::from(power);
    let kept = scale.clamp(0, Decimal::MAX_SCALE.cast_signed());
    let units = match scale.cmp(&kept) {
        Ordering::Equal => units,
        Ordering::Less => units.checked_mul(10_i128.checked_pow(scale.abs_diff(kept))?)?,
        Ordering::Greater => units / 10_i128.checked_pow(scale.abs_diff(kept))?,
    };
    Decimal::try_from_i128_with_scale(units, kept.unsigned_abs()).ok()
}

/// Ungrouped, or with one mark between threes. Commas may also stand as in India: 12,34,567.
fn is_well_grouped(whole: &str) -> bool {
    let last_group = whole.bytes().rev().take_while(u8::is_ascii_digit).count();
    if last_group == whole.len() || last_group != 3 {
        return last_group == whole.len();
    }
    let Some(mark) = whole.chars().find(|c| !c.is_ascii_digit()) else { return true };
    let Some((first, rest)) = whole.split_once(mark) else { return false };
    let all_of = |length| rest.rsplit(mark).skip(1).all(|group| group.len() == length);
    matches!(mark, '.' | ',' | '\'' | '’' | ' ' | '\u{a0}' | '\u{202f}')
        && rest.split(mark).all(is_digits)
        && (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && (all_of(3) || (mark == ',' && all_of(2)))
}

/// Without the error of a binary float: 0.30000000000000004 is 0.3, and the 2.0999999 of 32 bits is 2.1.
fn denoised(number: Decimal) -> Decimal {
    let digits = |number: Decimal| number.mantissa().unsigned_abs().checked_ilog10().map_or(0, |log| log + 1);
    if number.scale() < 4 || digits(number) < 8 {
        return number;
    }
    let single = number.to_f32().and_then(|single| {
        let shortest: Decimal = single.to_string().parse().ok()?;
        let error = (Decimal::from_f32_retain(single)? - number).abs();
        (digits(shortest) + 4 <= digits(number) && error < Decimal::new(1, number.scale())).then_some(shortest)
    });
    let places = number.scale().saturating_sub(digits(number).saturating_sub(15));
    single.unwrap_or_else(|| if places >= 4 { number.round_dp(places) } else { number })
}

/// The first figure in a text, as the language writes figures, with the decimals that it shows.
pub fn first_figure(text: &str, locale: &Locale) -> Option<Decimal> {
    let (before, rest) = text.split_at(text.find(|c: char| c.is_ascii_digit())?);
    let local = locale.decimal_mark();
    let is_part = |c: char| {
        c.is_ascii_digit() || matches!(c, '.' | ',' | '\'' | '’' | '\u{a0}' | '\u{202f}') || (c == ' ' && local == ',')
    };
    let run = rest.char_indices().take_while(|&(at, c)| at < 60 && is_part(c));
    let ends: Vec<_> = run.filter(|(_, c)| c.is_ascii_digit()).map(|(at, _)| at + 1).collect();
    let whole_groups = ends.into_iter().rev().filter(|&end| !rest[end..].starts_with(|c: char| c.is_ascii_digit()));
    let size = whole_groups
        .into_iter()
        .find_map(|end| decimal(&rest[..end], local, 0).or_else(|| decimal(&rest[..end], '.', 0)))?;
    // The hyphen of "CWE-80" is no minus.
    let is_negative =
        before.strip_suffix(['-', '\u{2212}']).is_some_and(|before| !before.ends_with(char::is_alphanumeric));
    Some(if is_negative { -size } else { size })
}

#[cfg(test)]
mod tests {
    use super::NumberCell;

    #[test]
    fn a_bare_number_is_read_as_any_other() {
        let mut cells = vec![String::new(), "9".repeat(13)];
        for _ in 0..6 {
            cells
                .extend(cells.clone().iter().flat_map(|cell| ["0", "7", ".", "-"].map(|next| format!("{cell}{next}"))));
        }
        for cell in cells {
            // As they are printed, since `==` takes 7.0 for 7, and -0 for 0.
            let [bare, any] =
                [NumberCell::parse(&cell, false), NumberCell::parse_any(&cell)].map(|it| format!("{it:?}"));
            assert_eq!(bare, any, "{cell}");
        }
    }
}
