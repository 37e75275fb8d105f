//! Snapshots of text: a file for each step, with a section for each group of engines that print the same.
//!
//! ```text
//! tfcorner snapshot 1
//!
//! == terraform@1.5.7 tofu@1.11.5
//! | the text, each line behind a bar
//! ```

use std::collections::BTreeMap;

use crate::engine::Release;

const HEADER: &str = "tfcorner snapshot 1";

/// The normalised text of one step, by the release that printed it.
#[derive(Debug, Default, PartialEq)]
pub struct Snapshot(pub BTreeMap<Release, String>);

/// The file of a step's snapshot, from the scenario's directory. A name is the user's text, so all but plain
/// characters are escaped.
pub fn path(step: &str, row: Option<&str>) -> String {
    let escape = |c: char| {
        if c.is_alphanumeric() || "_- ".contains(c) { c.to_string() } else { format!("%{:02X}", u32::from(c)) }
    };
    let names = [step].into_iter().chain(row).map(|name| name.chars().map(escape).collect::<String>());
    format!("snapshots/{}.txt", names.collect::<Vec<_>>().join("."))
}

impl Snapshot {
    /// The text that `release` is held to, and whose it is.
    pub fn nearest(&self, release: &Release) -> Option<(&Release, &str)> {
        let of_product = || self.0.iter().filter(|(listed, _)| listed.product == release.product);
        let older = of_product().rfind(|(listed, _)| *listed <= release);
        older.or(of_product().next()).or(self.0.last_key_value()).map(|(listed, text)| (listed, text.as_str()))
    }

    /// Reads the text of a file.
    pub fn parse(file: &str) -> Result<Self, String> {
        let mut lines = file.lines().zip(1..);
        if lines.next().map(|(line, _)| line.trim_end()) != Some(HEADER) {
            return Err(format!("its first line is not `{HEADER}`; a later tfcorner may have written it"));
        }
        let mut sections: Vec<(Vec<Release>, Vec<&str>)> = Vec::new();
        for (line, number) in lines.filter(|(line, _)| !line.trim().is_empty()) {
            if let Some(engines) = line.strip_prefix("== ") {
                let engines = engines.split_whitespace().map(str::parse).collect::<Result<_, _>>();
                sections.push((engines.map_err(|error| format!("line {number}: {error}"))?, Vec::new()));
            } else if let (Some(text), Some((_, lines))) = (line.strip_prefix('|'), sections.last_mut()) {
                lines.push(text.strip_prefix(' ').unwrap_or(text).trim_end_matches([' ', '\t']));
            } else {
                return Err(format!("line {number} starts with neither `== ` nor `|`"));
            }
        }
        let texts = sections
            .into_iter()
            .flat_map(|(engines, lines)| engines.into_iter().map(move |engine| (engine, lines.join("\n"))));
        Ok(Self(texts.collect()))
    }

    /// The text of its file.
    pub fn render(&self) -> String {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        self.0.iter().for_each(|(release, text)| groups.entry(text).or_default().push(release));
        let mut groups: Vec<_> = groups.into_iter().map(|(text, releases)| (releases, text)).collect();
        groups.sort();
        let mut file = format!("{HEADER}\n");
        for (releases, text) in groups {
            file.extend(["\n==".to_owned()].into_iter().chain(releases.iter().map(|release| format!(" {release}"))));
            file.extend(
                text.split('\n').map(|line| if line.is_empty() { "\n|".to_owned() } else { format!("\n| {line}") }),
            );
            file.push('\n');
        }
        file
    }
}
