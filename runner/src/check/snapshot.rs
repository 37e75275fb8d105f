//! Snapshots of text: a file for each step, with a section for each group of engines that print the same.
//!
//! ```text
//! tfcorner snapshot 1
//!
//! == terraform@1.5.7 tofu@1.11.5
//! | the text, each line behind a bar
//! ```

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use super::Checks;
use crate::config::tree;
use crate::disk::{self, read_text};
use crate::engine::Release;
use crate::results::Failure;
use crate::scenario::{Scenario, Step};
use crate::syntax::Span;

const HEADER: &str = "tfcorner snapshot 1";

#[derive(Debug, Default, PartialEq)]
pub struct Snapshot(pub BTreeMap<Release, String>);

impl Checks {
    /// Where a snapshot is asked for, if one is.
    pub fn snapshot(&self) -> Option<&Span> {
        self.snapshot.as_ref()
    }
}

/// The file of a step's snapshot. A name is the user's text, so all but plain characters are escaped.
pub fn path(scenario: &Scenario, step: &Step) -> PathBuf {
    let escape = |c: char| {
        if c.is_alphanumeric() || "_- ".contains(c) { c.to_string() } else { format!("%{:02X}", u32::from(c)) }
    };
    let names = [&step.name].into_iter().chain(&scenario.row).map(|name| name.chars().map(escape).collect::<String>());
    scenario.place.dir.join("snapshots").join(names.collect::<Vec<_>>().join(".") + ".txt")
}

/// Holds normalised `text` against the snapshot at `path`.
pub fn compare(path: &Path, release: &Release, text: &str, at: &Span) -> Option<Failure> {
    let name = path.file_name().unwrap_or_default().display();
    let snapshot = match Snapshot::read(path) {
        Ok(snapshot) => snapshot,
        Err(error) => return Some(at.failure(format!("cannot read the snapshot `{name}`: {error}"))),
    };
    let Some((source, stored)) = snapshot.nearest(release) else {
        return Some(Failure {
            actual: Some(text.to_owned()),
            ..at.failure("there is no snapshot yet; `--bless` writes it")
        });
    };
    (stored != text).then(|| {
        let (stored, text) = (format!("{stored}\n"), format!("{text}\n"));
        let diff = similar::TextDiff::configure().timeout(std::time::Duration::from_secs(1)).diff_lines(&stored, &text);
        let diff = diff.unified_diff().header(&format!("snapshot of {source}"), &release.to_string()).to_string();
        Failure {
            diff: Some(diff),
            ..at.failure(format!("the text differs from the snapshot `{name}`; `--bless` accepts it"))
        }
    })
}

impl Snapshot {
    /// Empty if there is no file.
    pub fn read(path: &Path) -> io::Result<Self> {
        match read_text(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Self::default()),
            text => Self::parse(&text?).map_err(io::Error::other),
        }
    }

    pub fn write(&self, path: &Path) -> io::Result<()> {
        let (dir, scenario) = path.parent().zip(path.ancestors().nth(2)).ok_or(io::ErrorKind::InvalidInput)?;
        std::fs::create_dir_all(dir)?;
        if !tree::is_inside(dir, scenario)? {
            return Err(io::Error::other("`snapshots` leads out of the scenario"));
        }
        disk::replace(path, self.render().as_bytes())
    }

    fn nearest(&self, release: &Release) -> Option<(&Release, &str)> {
        let of_product = || self.0.iter().filter(|(listed, _)| listed.product == release.product);
        let older = of_product().rfind(|(listed, _)| *listed <= release);
        older.or(of_product().next()).or(self.0.last_key_value()).map(|(listed, text)| (listed, text.as_str()))
    }

    fn parse(file: &str) -> Result<Self, String> {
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

    fn render(&self) -> String {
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

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;
    use crate::observe::normalise;

    fn release(text: &str) -> Release {
        text.parse().unwrap()
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 64, ..Config::default() })]

        #[test]
        fn any_text_survives_the_file_however_its_lines_end(texts in prop::collection::vec("([ =|a\n\ré]|== tofu@1.0.0){0,12}", 1..5)) {
            let entry = |(minor, text): (usize, &String)| (release(&format!("terraform@1.{minor}.0")), normalise::text(text));
            let snapshot = Snapshot(texts.iter().enumerate().map(entry).collect());
            for end in ["\n", "\r\n", "  \n"] {
                prop_assert_eq!(&Snapshot::parse(&snapshot.render().replace('\n', end)).unwrap(), &snapshot);
            }
        }
    }

    #[test]
    fn an_engine_that_is_not_listed_is_held_to_its_neighbour() {
        let snapshot =
            Snapshot::parse("tfcorner snapshot 1\n== terraform@1.5.7\n| old\n== terraform@1.9.8\n| new\n").unwrap();
        let text = |engine| snapshot.nearest(&release(engine)).unwrap().1;
        let engines = ["terraform@1.3.9", "terraform@1.8.5", "terraform@1.15.5", "tofu@1.6.0"];
        assert_eq!(engines.map(text), ["old", "old", "new", "new"]);
    }
}
