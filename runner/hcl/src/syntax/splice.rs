//! Changes a text by byte ranges, and leaves the rest as it is.

use std::cmp::Reverse;
use std::ops::Range;

/// The text with each range replaced. A range that lies within another is left out, and of two that overlap in part, both
/// are taken out and both replacements written.
pub fn spliced<'a>(text: &str, splices: impl IntoIterator<Item = (Range<usize>, &'a str)>) -> String {
    let mut splices: Vec<_> = splices.into_iter().collect();
    // An insertion comes before a range that starts at the same place.
    splices.sort_by_key(|(range, _)| (range.start, !range.is_empty(), Reverse(range.end)));
    let (mut made, mut done) = (String::new(), 0);
    for (range, with) in splices {
        if range.start >= done || range.end > done {
            made.extend([&text[done.min(range.start)..range.start], with]);
            done = range.end;
        }
    }
    made + &text[done..]
}

#[cfg(test)]
mod tests {
    use super::spliced;

    #[test]
    fn ranges_may_come_in_any_order_nest_and_overlap() {
        assert_eq!(spliced("abcdef", [(4..5, "E"), (0..1, "A"), (4..4, "+")]), "Abcd+Ef");
        assert_eq!(spliced("abcdef", [(2..3, "C"), (1..5, "")]), "af");
        assert_eq!(spliced("abcdef", [(1..3, ""), (2..5, "")]), "af");
    }
}
