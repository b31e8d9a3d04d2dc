//! Wordings, compiled.

use std::sync::Arc;

use smallvec::SmallVec;

use super::formula::parse_path;
use super::{Examples, FormulaId, Grammar, Path, PatternId, RuleIndex, Symbol};
use crate::pattern::Pattern;
use crate::{BackOffStep, ExpressionError, RuleId, Segment, Wording, segments};

/// The marks that end a sentence.
pub(crate) const STOPS: [char; 10] = ['.', '?', '!', '…', '。', '？', '！', '؟', '।', '።'];
/// The marks that may follow a stop within its sentence.
const AFTER_STOPS: [char; 9] = ['"', '\'', '”', '“', '’', '»', ')', '」', '*'];
/// The filters that only change the case of letters.
const CASINGS: [&str; 6] = ["cap", "uncap", "lower", "upper", "title", "capitalize"];

/// A compiled [`Wording`]. Its clones share their parts.
#[derive(Clone)]
pub(crate) struct Template {
    pub id: RuleId,
    pub rule: RuleIndex,
    /// Its position in its rule.
    pub index: usize,
    /// `plan -> say`, for people.
    pub display: Arc<str>,
    pub pattern: Option<PatternId>,
    pub when: Option<FormulaId>,
    pub pieces: Arc<[Piece]>,
    /// Where its sites are among the pieces.
    site_positions: SmallVec<[usize; 2]>,
    pub says: Arc<[Mention]>,
    /// Whether its condition asks what the text has said before, as a pronoun's does.
    pub refers: bool,
    /// Whether it has words or slots of its own. A mark that ends a sentence is no word.
    pub has_words: bool,
    /// Whether it has no slot and no `says`.
    pub only_joins: bool,
    /// The negative logarithm of its weight.
    pub cost: f64,
    pub doubt: Option<f64>,
    pub reason: Option<Arc<str>>,
    pub examples: Examples,
    pub back_off: Option<BackOffStep>,
}

#[derive(Clone)]
pub(crate) enum Piece {
    Words(Words),
    Slot(Slot),
    Site(Site),
    /// In a built-in rule: guessed words for whatever no wording says at this place.
    Leftover,
}

/// Literal words, within one sentence.
#[derive(Clone)]
pub(crate) struct Words {
    pub text: Box<str>,
    /// Whether it is more than spaces and the mark that ends a sentence.
    pub counts: bool,
    pub has_letters: bool,
    pub ends_sentence: bool,
}

#[derive(Clone)]
pub(crate) struct Slot {
    pub formula: FormulaId,
    pub mentions: Vec<Mention>,
}

#[derive(Clone)]
pub(crate) struct Site {
    pub rule: RuleIndex,
    pub argument: Option<Mention>,
    pub filters: Option<Filters>,
}

#[derive(Clone, Copy)]
pub(crate) struct Filters {
    pub formula: FormulaId,
    /// Whether they change nothing but the case of letters.
    pub keep_letters: bool,
    /// Whether they are just `cap`, which needs only the start of a text.
    pub is_cap: bool,
}

/// One use of a name in a wording. If a variable stands several times in the pattern, the first mention says its first
/// node, the second its second, and the last all that remain.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Mention {
    pub path: Path,
    /// How many mentions of the name come before it.
    pub occurrence: usize,
    pub is_final: bool,
}

impl Mention {
    fn new(path: Path) -> Self {
        Self { path, occurrence: 0, is_final: true }
    }
}

impl Template {
    pub fn slots(&self) -> impl Iterator<Item = &Slot> {
        self.pieces.iter().filter_map(|piece| if let Piece::Slot(slot) = piece { Some(slot) } else { None })
    }

    pub fn sites(&self) -> impl Iterator<Item = &Site> {
        (0..).map_while(|number| self.site(number))
    }

    pub fn site(&self, number: usize) -> Option<&Site> {
        if let Piece::Site(site) = &self.pieces[*self.site_positions.get(number)?] { Some(site) } else { None }
    }

    /// The pieces between a site and the one before it. The end counts as one more site.
    pub fn pieces_before(&self, site: usize) -> &[Piece] {
        let start = site.checked_sub(1).map_or(0, |before| self.site_positions[before] + 1);
        &self.pieces[start..self.site_positions.get(site).copied().unwrap_or(self.pieces.len())]
    }

    /// The names that it says, or hands to a site.
    pub fn said_names(&self) -> impl Iterator<Item = Symbol> {
        let arguments = self.sites().filter_map(|site| site.argument.as_ref());
        self.slots().flat_map(|slot| &slot.mentions).chain(arguments).chain(&*self.says).map(|it| it.path[0])
    }

    /// Whether it makes a sentence `spliced`.
    pub fn is_spliced(&self) -> bool {
        self.back_off.is_some() && self.doubt.is_some()
    }
}

/// A mistake in a wording, with the key that it is in.
type Mistake = (&'static str, ExpressionError);

impl Grammar {
    pub(super) fn template(&mut self, rule: RuleIndex, index: usize, wording: &Wording) -> Result<Template, Mistake> {
        if !(wording.weight > 0.0 && wording.weight.is_finite()) {
            return Err(("weight", ExpressionError::new("a weight must be above 0")));
        }
        let pattern = wording.plan.as_deref().map(|plan| self.pattern(plan)).transpose().map_err(|it| ("plan", it))?;
        let when = wording.when.as_deref().filter(|when| !when.trim().is_empty());
        let when =
            when.map(|when| self.formulas.add(when, &mut self.symbols)).transpose().map_err(|it| ("when", it))?;
        let mut pieces = self.pieces(wording).map_err(|it| ("say", it))?;
        let says = wording.says.iter().map(|name| parse_path(name, &mut self.symbols).map(Mention::new));
        let mut says = says.collect::<Result<Vec<_>, _>>().map_err(|it| ("says", it))?;
        number_mentions(&mut pieces, &mut says);

        let left = wording.plan.as_deref().unwrap_or(&self.rules[rule.0].name);
        Ok(Template {
            id: wording.id(),
            rule,
            index,
            display: format!("{left} -> {}", wording.say).into(),
            pattern,
            when,
            refers: when.is_some_and(|when| self.formulas[when].reads_history()),
            has_words: pieces.iter().any(|it| matches!(it, Piece::Slot(_) | Piece::Words(Words { counts: true, .. }))),
            only_joins: says.is_empty() && !pieces.iter().any(|piece| matches!(piece, Piece::Slot(_))),
            site_positions: (0..pieces.len()).filter(|&at| matches!(pieces[at], Piece::Site(_))).collect(),
            pieces: pieces.into(),
            says: says.into(),
            cost: -wording.weight.ln(),
            doubt: wording.doubt.map(|doubt| doubt.clamp(0.0, 1.0)),
            reason: wording.reason.as_deref().map(Arc::from),
            examples: Examples::new(&wording.examples),
            back_off: wording.back_off,
        })
    }

    fn pattern(&mut self, source: &str) -> Result<PatternId, ExpressionError> {
        if let Some(index) = self.patterns.get_index_of(source) {
            return Ok(PatternId(index));
        }
        let pattern = Pattern::parse(source, &mut self.symbols)?;
        Ok(PatternId(self.patterns.insert_full(source.into(), pattern.into()).0))
    }

    fn pieces(&mut self, wording: &Wording) -> Result<Vec<Piece>, ExpressionError> {
        let (segments, mut pieces) = (segments(&wording.say)?, Vec::new());
        let only_joins = segments.iter().all(|segment| match segment {
            Segment::Words(words) => words.trim().is_empty(),
            other => matches!(other, Segment::Site { .. }),
        });
        for (at, segment) in segments.iter().enumerate() {
            match segment {
                // A logical form has no stops. Its sentences part where a wording puts sites side by side.
                Segment::Words(text) if self.writes_forms => {
                    let counts = !text.trim().is_empty();
                    let (text, ends_sentence) = (text.as_str().into(), only_joins);
                    pieces.push(Piece::Words(Words { text, counts, has_letters: false, ends_sentence }));
                }
                Segment::Words(text) => {
                    let precedes_slot = matches!(segments.get(at + 1), Some(Segment::Slot(_)));
                    pieces.extend(by_sentence(text, precedes_slot).into_iter().map(Piece::Words));
                }
                Segment::Slot(source) => {
                    let formula = self.formulas.add_slot(source, &mut self.symbols)?;
                    let mentions = self.formulas[formula].paths.iter().cloned().map(Mention::new).collect();
                    pieces.push(Piece::Slot(Slot { formula, mentions }));
                }
                Segment::Site { rule, argument, filters } => {
                    let missing = || ExpressionError::new(format!("there is no rule {rule}"));
                    let rule = RuleIndex(self.rules.get_index_of(rule.as_str()).ok_or_else(missing)?);
                    let argument = argument.as_deref().map(|path| parse_path(path, &mut self.symbols)).transpose()?;
                    let filters = filters.as_deref().map(|filters| self.filters(filters)).transpose()?;
                    pieces.push(Piece::Site(Site { rule, argument: argument.map(Mention::new), filters }));
                }
            }
        }
        Ok(pieces)
    }

    fn filters(&mut self, source: &str) -> Result<Filters, ExpressionError> {
        Ok(Filters {
            formula: self.formulas.add_filters(source, &mut self.symbols)?,
            keep_letters: source.split('|').all(|filter| CASINGS.contains(&filter.trim())),
            is_cap: source == "cap",
        })
    }
}

/// Numbers the mentions of each path in the order of the text, and drops from `says` what a slot says anyway.
fn number_mentions(pieces: &mut [Piece], says: &mut Vec<Mention>) {
    let mut mentions: Vec<&mut Mention> = Vec::new();
    for piece in pieces {
        match piece {
            Piece::Slot(slot) => {
                says.retain(|said| slot.mentions.iter().all(|mention| mention.path != said.path));
                mentions.extend(&mut slot.mentions);
            }
            Piece::Site(site) => mentions.extend(&mut site.argument),
            Piece::Words(_) | Piece::Leftover => {}
        }
    }
    mentions.extend(says);
    let mut latest = rustc_hash::FxHashMap::default();
    for at in 0..mentions.len() {
        if let Some(before) = latest.insert(mentions[at].path.clone(), at) {
            mentions[before].is_final = false;
            mentions[at].occurrence = mentions[before].occurrence + 1;
        }
    }
}

/// Cuts literal words after each line break, and after each stop that ends a sentence. Spaces before a line break go.
fn by_sentence(text: &str, precedes_slot: bool) -> Vec<Words> {
    let words = |text: &str, ends_sentence: bool| {
        let is_ending = |letter: char| ends_sentence && (STOPS.contains(&letter) || AFTER_STOPS.contains(&letter));
        Words {
            text: text
                .strip_suffix('\n')
                .map_or(text.into(), |line| format!("{}\n", line.trim_end_matches(' ')).into()),
            counts: text.contains(|letter: char| !letter.is_whitespace() && !is_ending(letter)),
            has_letters: text.contains(char::is_alphanumeric),
            ends_sentence,
        }
    };
    let (mut pieces, mut start, mut after_stop) = (Vec::new(), 0, false);
    for (at, letter) in text.char_indices() {
        after_stop = STOPS.contains(&letter) || (after_stop && AFTER_STOPS.contains(&letter));
        let end = at + letter.len_utf8();
        // Scripts without spaces go straight on after a stop, but "3.5" and "{euros}.{cents}" are within a sentence.
        let stands_free = text[end..].chars().next().map_or(!precedes_slot, char::is_whitespace);
        if letter == '\n' || (after_stop && (stands_free || matches!(letter, '。' | '？' | '！'))) {
            pieces.push(words(&text[start..end], true));
            start = end;
        }
    }
    pieces.extend((start < text.len()).then(|| words(&text[start..], false)));
    pieces
}
