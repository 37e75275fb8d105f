//! Finds many texts at once.

use std::collections::BTreeMap;
use std::ops::Range;

use aho_corasick::{AhoCorasick, AhoCorasickKind};

/// A text with no white space of its own must be this long to be looked for across a break, or words that happen to
/// stand side by side would spell it.
const SHORTEST_BROKEN: usize = 8;

/// Where a text counts as found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Reach {
    /// Only between double quotes.
    Quoted,
    /// Only where it is not a part of a longer word.
    Word,
    Anywhere,
}

#[derive(Clone, Debug)]
pub(super) struct Search {
    automaton: AhoCorasick,
    reaches: Vec<Reach>,
}

impl Search {
    /// Of a text that is given twice, the wider reach holds.
    pub fn new(texts: impl IntoIterator<Item = (String, Reach)>) -> Self {
        let mut widest = BTreeMap::new();
        for (text, reach) in texts {
            let known = widest.entry(text).or_insert(reach);
            *known = reach.max(*known);
        }
        // It is built for one case and searches little, so the kind that is quickest to build is the best.
        let built = AhoCorasick::builder().kind(Some(AhoCorasickKind::NoncontiguousNFA)).build(widest.keys());
        Self { automaton: built.expect("no run holds 2 GiB of secrets"), reaches: widest.into_values().collect() }
    }

    /// A search for [`Self::find_wrapped`].
    pub fn wrapped<'a>(texts: impl Iterator<Item = &'a str>) -> Self {
        let squeezed = texts.filter_map(|text| {
            let squeezed = text.replace(is_layout, "");
            let shortest = if squeezed.len() < text.trim().len() { SHORTEST_BROKEN - 2 } else { SHORTEST_BROKEN };
            (squeezed.len() >= shortest).then_some((squeezed, Reach::Anywhere))
        });
        Self::new(squeezed)
    }

    /// Every occurrence, overlapping ones too.
    pub fn find(&self, text: &str) -> Vec<Range<usize>> {
        let is_word = |c: char| c.is_alphanumeric() || c == '_';
        let found = self.automaton.find_overlapping_iter(text).filter(|found| {
            let (before, after) = (&text[..found.start()], &text[found.end()..]);
            match self.reaches[found.pattern()] {
                Reach::Quoted => before.ends_with('"') && after.trim_start_matches('\\').starts_with('"'),
                Reach::Word => (!before.ends_with(is_word) || ends_in_escape(before)) && !after.starts_with(is_word),
                Reach::Anywhere => true,
            }
        });
        found.map(|found| found.range()).collect()
    }

    /// The occurrences that have white space inside, wherever that is.
    pub fn find_wrapped(&self, text: &str) -> Vec<Range<usize>> {
        if self.reaches.is_empty() {
            return Vec::new();
        }
        // Each word, by where it starts without the white space and with it.
        let (mut squeezed, mut words) = (String::new(), Vec::new());
        for word in text.split(is_layout).filter(|word| !word.is_empty()) {
            words.push((squeezed.len(), word.as_ptr().addr() - text.as_ptr().addr()));
            squeezed += word;
        }
        let original = |at: usize| {
            let (squeezed_start, start) = words[words.partition_point(|(start, _)| *start <= at) - 1];
            start + at - squeezed_start
        };
        let found = self.find(&squeezed).into_iter().map(|it| (original(it.start)..original(it.end - 1) + 1, it.len()));
        found.filter(|(range, length)| range.len() > *length).map(|(range, _)| range).collect()
    }
}

/// As in `\n` and `%3A`, whose last character is no part of a word.
fn ends_in_escape(text: &str) -> bool {
    matches!(text.as_bytes(), [.., b'\\', _] | [.., b'%', _, _] | [.., b'\\', b'u', _, _, _, _])
}

/// White space, and the bar that engines draw beside a diagnostic.
fn is_layout(c: char) -> bool {
    c.is_whitespace() || c == '│'
}
