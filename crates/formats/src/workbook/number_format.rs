//! Excel's number formats, as far as they tell what a number means: a date, a percentage, a code with leading zeros, or
//! a figure of so many decimals. See ECMA-376, part 1, 18.8.30 and 18.8.31.

use sentplan_tree::CellKind;

use super::values::{self, Precision};
use crate::table::Cell;

/// Excel takes no longer format.
const MAX_CHARACTERS: usize = 255;

/// LibreOffice has no booleans, only numbers in this format.
const LIBREOFFICE_FLAG: &str = r#""TRUE";"TRUE";"FALSE""#;

/// A place for a digit in [`Section::Code`].
const DIGIT: char = '\0';

/// A format's sections: for positive numbers, then perhaps for negative ones and for zero.
#[derive(Clone, Default)]
pub(super) struct NumberFormat(Vec<Section>);

#[derive(Clone)]
enum Section {
    /// `decimals` is `None` where a format does not simply round, as with `0.0E+0`, `# ?/?` and `0.0,," million"`.
    Figure {
        decimals: Option<usize>,
        shift: i32,
        is_percentage: bool,
    },
    /// Such as `00000` or `000-0000`, with [`DIGIT`] for each zero.
    Code(String),
    Moment {
        has_date: bool,
        time: Option<Precision>,
    },
    Duration(Precision),
    Flag,
}

const GENERAL: Section = Section::Figure { decimals: None, shift: 0, is_percentage: false };

enum Token {
    /// A character that has a meaning, in lower case.
    Sign(char),
    Literal(char),
    /// `[h]`, `[mm]` or `[s]`.
    Elapsed(char),
}

impl NumberFormat {
    /// A format that a workbook names only by its number. Those that mean the same to us share a code.
    pub fn built_in(id: u32) -> Self {
        Self::new(match id {
            1 | 3 | 5 | 6 | 37 | 38 | 41 | 42 => "0",
            2 | 4 | 7 | 8 | 39 | 40 | 43 | 44 => "0.00",
            9 => "0%",
            10 => "0.00%",
            14..=17 | 27..=31 | 36 | 50..=58 => "yyyy-mm-dd",
            18 | 20 | 32 | 34 => "h:mm",
            19 | 21 | 33 | 35 => "h:mm:ss",
            22 => "yyyy-mm-dd h:mm",
            45 | 46 => "[h]:mm:ss",
            47 => "[h]:mm:ss.0",
            _ => "",
        })
    }

    pub fn new(code: &str) -> Self {
        if code == LIBREOFFICE_FLAG {
            return Self(vec![Section::Flag]);
        }
        let (mut sections, mut tokens) = (Vec::new(), Vec::new());
        let mut characters = code.chars().take(MAX_CHARACTERS);
        let mut has_conditions = false;
        while let Some(character) = characters.next() {
            match character {
                ';' => sections.push(Section::new(&std::mem::take(&mut tokens))),
                '"' => tokens.extend(characters.by_ref().take_while(|&it| it != '"').map(Token::Literal)),
                '\\' => tokens.extend(characters.next().map(Token::Literal)),
                // These pad with the next character.
                '_' | '*' => drop(characters.next()),
                '[' => {
                    let inside = String::from_iter(characters.by_ref().take_while(|&it| it != ']')).to_lowercase();
                    has_conditions |= inside.starts_with(['<', '>', '=']);
                    let is_all = |unit: &char| !inside.is_empty() && inside.chars().all(|it| it == *unit);
                    tokens.extend(['h', 'm', 's'].into_iter().find(is_all).map(Token::Elapsed));
                }
                _ => tokens.push(Token::Sign(character.to_ascii_lowercase())),
            }
        }
        sections.push(Section::new(&tokens));
        // Where conditions choose the section, no one section's rounding holds for all numbers.
        if has_conditions {
            sections.truncate(1);
            match &mut sections[0] {
                Section::Figure { decimals, .. } => *decimals = None,
                Section::Code(_) => sections[0] = GENERAL,
                _ => {}
            }
        }
        sections.truncate(2);
        Self(sections)
    }

    /// The cell that a number in this format is. A zero stays one even where it is shown as a dash.
    pub fn cell(&self, number: f64, is_1904: bool) -> Cell<'static> {
        if !number.is_finite() {
            return values::out_of_range();
        }
        let shows_digits = |section: &&Section| matches!(section, Section::Figure { decimals: Some(_), .. });
        let negative = self.0.get(1).filter(|_| number < 0.0).filter(shows_digits);
        match *negative.or(self.0.first()).unwrap_or(&GENERAL) {
            Section::Figure { decimals, shift, is_percentage } => {
                let figure = values::decimal(number, shift, decimals);
                Cell::typed(CellKind::Number, if is_percentage { figure + "%" } else { figure })
            }
            Section::Code(ref pattern) if number >= 0.0 => {
                Cell::from(code(pattern, &values::decimal(number, 0, Some(0))))
            }
            Section::Code(_) => Cell::typed(CellKind::Number, values::decimal(number, 0, Some(0))),
            Section::Moment { has_date, time } => values::moment(number, is_1904, has_date, time),
            Section::Flag => values::flag(number != 0.0),
            Section::Duration(precision) => values::duration(number, precision),
        }
    }
}

impl Section {
    fn new(tokens: &[Token]) -> Self {
        let sign = |token: &Token| match *token {
            Token::Sign(sign) | Token::Elapsed(sign) => Some(sign),
            Token::Literal(_) => None,
        };
        let signs = String::from_iter(tokens.iter().filter_map(sign));
        if signs.contains("general") {
            return GENERAL;
        }
        let signs = signs.replace("am/pm", "").replace("a/p", "");
        if signs.contains(['y', 'm', 'd', 'h', 's']) || signs.contains("aaa") {
            return Self::of_time(&signs, tokens.iter().any(|token| matches!(token, Token::Elapsed(_))));
        }
        let is_digit = |sign: char| matches!(sign, '0' | '#' | '?');
        let written = |token: &Token| match *token {
            Token::Sign('0') => DIGIT,
            Token::Sign(other) | Token::Literal(other) | Token::Elapsed(other) => other,
        };
        let pattern = String::from_iter(tokens.iter().map(written));
        let is_code = pattern.matches(DIGIT).count() > 1
            && pattern.ends_with(DIGIT)
            && pattern.chars().all(|it| it == DIGIT || it.is_alphanumeric() || " -+()/".contains(it));
        if is_code && !signs.contains('e') {
            return Self::Code(pattern);
        }
        let is_scaled = signs.rsplit(is_digit).next().is_some_and(|end| end.starts_with(',')) || signs.contains(",.");
        let rounds = signs.contains(is_digit) && !is_scaled && !signs.contains(['e', '/']);
        let fraction = signs.split_once('.').unwrap_or_default().1;
        Self::Figure {
            decimals: rounds.then(|| fraction.matches(is_digit).count()),
            shift: if signs.contains('%') { 2 } else { 0 },
            is_percentage: pattern.contains('%'),
        }
    }

    fn of_time(signs: &str, is_elapsed: bool) -> Self {
        let precision = match signs.split_once('s') {
            Some((_, after)) if after.contains('0') => Precision::Millisecond,
            Some(_) => Precision::Second,
            None => Precision::Minute,
        };
        let has_time = signs.contains(['h', 's']);
        // An `m` is the month unless there are hours or seconds.
        let has_date = signs.contains(['y', 'd']) || !has_time;
        if is_elapsed || !has_date && !signs.contains('h') {
            Self::Duration(precision)
        } else {
            Self::Moment { has_date, time: has_time.then_some(precision) }
        }
    }
}

/// Fills a pattern's places from the right. The first place takes all the digits that are left.
fn code(pattern: &str, digits: &str) -> String {
    let places = pattern.matches(DIGIT).count();
    let padded = format!("{digits:0>places$}");
    let (first, others) = padded.split_at(padded.len() + 1 - places);
    let digits = [first].into_iter().chain(others.split_inclusive(|_| true)).chain([""]);
    pattern.split(DIGIT).zip(digits).flat_map(|(literal, digits)| [literal, digits]).collect()
}
