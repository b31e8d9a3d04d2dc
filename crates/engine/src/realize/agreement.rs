//! Words that change with the value beside them, as in "an apple" and "1 degree". They are found in the examples.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Agreements {
    before: Vec<Sandhi>,
    /// The forms of a word after the number 1, and after other numbers.
    counted: Vec<[String; 2]>,
}

/// Two forms of a word, between which the start of the next word decides.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Sandhi {
    forms: [String; 2],
    /// Whether the second form comes before each known word, first letter, and [`VOWEL`].
    second: BTreeMap<String, bool>,
    vowels: BTreeSet<char>,
}

const VOWEL: &str = " vowel";

impl Agreements {
    /// Learns from every pair of neighbouring words in lower case, with the key of the value that the second starts.
    pub fn learn(pairs: &[(&str, &str, Option<&str>)]) -> Self {
        let mut following: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        let mut keys: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
        let mut after_numbers: BTreeMap<&str, [u32; 2]> = BTreeMap::new();
        for &(word, next, key) in pairs {
            following.entry(word).or_default().push(next);
            keys.entry(word).or_default().extend(key);
            if is_number(word) && next.starts_with(char::is_alphabetic) {
                after_numbers.entry(next).or_default()[usize::from(word != "1")] += 1;
            }
        }
        keys.retain(|_, keys| !keys.is_empty());
        let vowels = vowels(following.keys().copied());
        let mut agreements = Self::default();
        for (&long, long_keys) in &keys {
            let short = &long[..long.char_indices().next_back().map_or(0, |(start, _)| start)];
            if long.starts_with(char::is_alphabetic) && keys.get(short).is_some_and(|keys| !keys.is_disjoint(long_keys))
            {
                agreements.before.extend(Sandhi::learn([short, long], [&following[short], &following[long]], &vowels));
            }
        }
        for (&one, _) in after_numbers.iter().filter(|(_, [after_one, after_others])| after_one > after_others) {
            let is_form = |(other, [after_one, after_others]): &(&&str, &[u32; 2])| {
                let stem = one.chars().zip(other.chars()).take_while(|(a, b)| a == b).count();
                after_one < after_others
                    && stem >= 3
                    && stem + 1 >= one.chars().count()
                    && stem + 3 >= other.chars().count()
            };
            let many = after_numbers.iter().filter(is_form).max_by_key(|(_, counts)| counts[1]);
            agreements.counted.extend(many.map(|(&many, _)| [one, many].map(str::to_owned)));
        }
        agreements
    }

    /// Leaves counts to a language's plural rules, which may tell apart more than 1 and the rest.
    pub fn forget_counts(&mut self) {
        self.counted.clear();
    }

    /// Fits a rule's word to the value beside it.
    pub fn apply(&self, first: &mut String, second: &mut String, second_is_value: bool) {
        if second_is_value {
            if let Some(sandhi) = self.before.iter().find(|sandhi| sandhi.forms.contains(first)) {
                let next = second.split([' ', '-']).next().unwrap_or("").to_lowercase();
                let known = classes(&next, &sandhi.vowels).find_map(|class| sandhi.second.get(class));
                first.clone_from(&sandhi.forms[usize::from(known == Some(&true))]);
            }
        } else if let Some(forms) = self.counted.iter().find(|forms| forms.contains(second) && is_number(first)) {
            second.clone_from(&forms[usize::from(first.trim_start_matches('-') != "1")]);
        }
    }
}

impl Sandhi {
    fn learn(mut forms: [&str; 2], mut following: [&Vec<&str>; 2], vowels: &BTreeSet<char>) -> Option<Self> {
        if following[0].len() < following[1].len() {
            forms.reverse();
            following.reverse();
        }
        let mut counts: BTreeMap<&str, [usize; 2]> = BTreeMap::new();
        for (form, words) in following.into_iter().enumerate() {
            words
                .iter()
                .flat_map(|word| classes(word, vowels))
                .for_each(|class| counts.entry(class).or_default()[form] += 1);
        }
        // Whole sounds must decide: the rarer form comes before vowels, or before all else, and the other does not.
        let [common, rare] = counts.get(VOWEL).copied().unwrap_or_default();
        let shares = [common as f32 / following[0].len() as f32, rare as f32 / following[1].len() as f32];
        if (shares[0] - shares[1]).abs() < 0.6 {
            return None;
        }
        // People slip into the common form, so the rare one wins wherever it has a fair share.
        let decided = counts.into_iter().filter(|&(class, [common, rare])| class == VOWEL || rare > 0 || common > 2);
        let second = decided.map(|(class, [common, rare])| (class.to_owned(), 3 * rare >= common && rare > 0));
        Some(Self { forms: forms.map(str::to_owned), second: second.collect(), vowels: vowels.clone() })
    }
}

/// What is known of a word, most telling first.
fn classes<'a>(word: &'a str, vowels: &BTreeSet<char>) -> impl Iterator<Item = &'a str> + use<'a> {
    let first = word.chars().next();
    let letter = &word[..first.map_or(0, char::len_utf8)];
    [word, letter].into_iter().chain(first.filter(|first| vowels.contains(first)).map(|_| VOWEL))
}

fn is_number(word: &str) -> bool {
    word.parse::<f64>().is_ok() && word.ends_with(char::is_numeric)
}

/// Sukhotin's algorithm: vowels are the letters that stand next to consonants more than next to each other.
fn vowels<'a>(words: impl Iterator<Item = &'a str>) -> BTreeSet<char> {
    let mut neighbours: BTreeMap<char, BTreeMap<char, i64>> = BTreeMap::new();
    for word in words {
        for (a, b) in
            word.chars().zip(word.chars().skip(1)).filter(|(a, b)| a != b && a.is_lowercase() && b.is_lowercase())
        {
            *neighbours.entry(a).or_default().entry(b).or_default() += 1;
            *neighbours.entry(b).or_default().entry(a).or_default() += 1;
        }
    }
    let mut vowels = BTreeSet::new();
    loop {
        let surplus = |counts: &BTreeMap<char, i64>| -> i64 {
            counts.iter().map(|(other, count)| if vowels.contains(other) { -count } else { *count }).sum()
        };
        let rest = neighbours.iter().filter(|(letter, _)| !vowels.contains(*letter));
        let clear = rest.filter(|(_, counts)| 5 * surplus(counts) > counts.values().sum());
        match clear.max_by_key(|(_, counts)| surplus(counts)) {
            Some((&letter, _)) => vowels.insert(letter),
            None => return vowels,
        };
    }
}
