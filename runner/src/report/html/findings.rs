//! The page of `triage`, `hunt` and `probe`: an answer, and a card for each thing that was found.
//!
//! Every text is shown as text. Sensitive values must be masked before they are put here.

use askama::Template;

use super::frame::{COPY_SCRIPT, Frame};
use crate::report::case_details::Tone;
use crate::report::text::{clipped, escape_controls};

/// The characters of one block that are shown.
const LONGEST_BLOCK: usize = 20_000;

/// What a command found.
#[derive(Clone, Debug, Default)]
pub struct Page {
    /// Such as `hunt`.
    pub command: &'static str,
    /// A few words, such as `2 new findings`.
    pub headline: String,
    pub standing: Standing,
    /// Sentences beneath the headline.
    pub summary: Vec<String>,
    pub cards: Vec<Card>,
}

/// How much attention something needs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Standing {
    /// A bug showed.
    Wrong,
    /// It is known already, or a person must judge it.
    Notable,
    /// Nothing is wrong.
    Fine,
    /// It only informs.
    #[default]
    Neutral,
}

/// One finding, or one outcome.
#[derive(Clone, Debug, Default)]
pub struct Card {
    /// The end of the card's address. It should be the same in another run that finds the same.
    pub key: String,
    /// A word before the title, such as `new`; it may be empty.
    pub badge: String,
    pub standing: Standing,
    pub title: String,
    /// Labels with a line of prose each. One whose text is empty is left out.
    pub facts: Vec<(String, String)>,
    /// Titles with output or a file each, shown as it is. One whose text is empty is left out.
    pub blocks: Vec<(String, String)>,
    /// The shell command that shows it again.
    pub command: Option<String>,
}

#[derive(Template)]
#[template(path = "findings.html")]
struct Framed<'a> {
    frame: Frame,
    page: &'a Page,
}

impl Page {
    /// The page as one file.
    pub fn render(&self) -> String {
        let frame = Frame::new(&escape_controls(&format!("{}: {}", self.command, self.headline)), &[COPY_SCRIPT]);
        Framed { frame, page: self }.render().expect("text can be written to a string")
    }
}

impl Card {
    fn id(&self) -> String {
        let words = self.key.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
        ["found"].into_iter().chain(words).collect::<Vec<_>>().join("-")
    }
}

impl Standing {
    fn class(self) -> &'static str {
        let tone = match self {
            Self::Wrong => Tone::Bad,
            Self::Notable => Tone::Notable,
            Self::Fine => Tone::Good,
            Self::Neutral => Tone::Quiet,
        };
        tone.class()
    }
}

/// Text of several lines, fit to be shown.
fn shown(text: &str) -> String {
    clipped(text, LONGEST_BLOCK).lines().map(escape_controls).collect::<Vec<_>>().join("\n")
}
