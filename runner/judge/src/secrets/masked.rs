//! A text with stretches of it replaced by the mask.

use std::cmp::Reverse;
use std::ops::Range;

use tfcorner_model::secrets::{MASK, SecretPlace, url_passwords};

pub(super) struct Masked {
    pub text: String,
    /// Where each mask is in the old text, and in the new one.
    edits: Vec<(Range<usize>, Range<usize>)>,
}

/// The text without the passwords of its URLs. It is for what no scenario bears on, such as a command line.
pub fn mask_url_passwords(text: &str) -> String {
    Masked::of_text(text, url_passwords(text)).text
}

pub(super) fn places(ranges: Vec<Range<usize>>) -> impl Iterator<Item = SecretPlace> {
    ranges.into_iter().map(|range| SecretPlace { range, is_expression: false })
}

impl Masked {
    pub fn of_text(text: &str, ranges: Vec<Range<usize>>) -> Self {
        Self::new(text, places(ranges).collect(), false)
    }

    /// Every line keeps its number, since diagnostics point at lines.
    pub fn of_file(text: &str, places: Vec<SecretPlace>) -> Self {
        Self::new(text, places, true)
    }

    /// Places that overlap get one mask.
    fn new(old: &str, mut places: Vec<SecretPlace>, keeps_lines: bool) -> Self {
        places.sort_by_key(|place| (place.range.start, Reverse(place.range.end), !place.is_expression));
        places.dedup_by(|next, kept| {
            let overlaps = next.range.start < kept.range.end;
            if overlaps {
                kept.range.end = kept.range.end.max(next.range.end);
            }
            overlaps
        });
        let (mut text, mut edits, mut done) = (String::new(), Vec::new(), 0);
        for SecretPlace { range, is_expression } in places {
            text += &old[done..range.start];
            let (start, quote) = (text.len(), if is_expression { "\"" } else { "" });
            text.extend([quote, MASK, quote]);
            edits.push((range.clone(), start..text.len()));
            if keeps_lines {
                text.extend(old[range.clone()].matches('\n'));
            }
            done = range.end;
        }
        Self { text: text + &old[done..], edits }
    }

    /// Where a stretch of the old text now is. One that reaches into a mask takes in all of it.
    pub fn moved(&self, range: &Range<usize>, old: &str) -> Range<usize> {
        let moved = |at: usize, is_end: bool| match self.edits.iter().rfind(|(from, _)| from.start < at) {
            None => at,
            Some((from, to)) if at >= from.end => to.end + old[from.clone()].matches('\n').count() + at - from.end,
            Some((_, to)) if is_end => to.end,
            Some((_, to)) => to.start,
        };
        moved(range.start, false)..moved(range.end, true)
    }
}
