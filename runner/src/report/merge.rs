//! Reads the JSON results of shards or of separate runs, and joins them only if they make a whole.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use tfcorner_hcl::disk;
use tfcorner_model::results::{FORMAT_VERSION, Results};

use super::case_details::CaseText;
use super::text::escape_controls;
use crate::exit::Fatal;

const MOST_MIB: u64 = 1024;

/// One set of results from many files. A missing shard, or a shard or case given twice, is an error.
pub fn merge_files(paths: &[PathBuf]) -> Result<Results, Fatal> {
    let read = |path: &PathBuf| {
        read(path).map_err(|reason| Fatal::usage(format!("cannot read results from `{}`: {reason}", path.display())))
    };
    let parts = paths.iter().map(|path| Ok((path.as_path(), read(path)?))).collect::<Result<Vec<_>, Fatal>>()?;
    merge(parts).map_err(Fatal::usage)
}

fn read(path: &Path) -> Result<Results, String> {
    #[derive(Deserialize)]
    struct Header {
        format_version: u32,
    }
    let text = &File::open(path).and_then(|file| disk::text(file, MOST_MIB)).map_err(|error| error.to_string())?;
    let invalid = |error: serde_json::Error| {
        format!("{}; give a file that `tfcorner run --json` wrote", escape_controls(&error.to_string()))
    };
    match serde_json::from_str::<Header>(text).map_err(invalid)?.format_version {
        FORMAT_VERSION => serde_json::from_str(text).map_err(invalid),
        other => Err(format!("it has format version {other}, and this tfcorner reads version {FORMAT_VERSION}")),
    }
}

pub(super) fn merge(parts: Vec<(&Path, Results)>) -> Result<Results, String> {
    check_shards(&parts)?;
    let mut merged =
        Results { format_version: FORMAT_VERSION, shard: None, interrupted: false, millis: 0, cases: Vec::new() };
    let mut cases = BTreeMap::new();
    for (path, part) in parts {
        merged.interrupted |= part.interrupted;
        // Shards run side by side, so the run took as long as the slowest.
        merged.millis = merged.millis.max(part.millis);
        for case in part.cases {
            let key = (case.scenario.clone(), case.engine.clone(), case.protocol);
            if let Some((first, case)) = cases.insert(key, (path, case)) {
                return Err(format!(
                    "`{}` on {} is given twice, in `{}` and in `{}`; leave one out",
                    escape_controls(&case.scenario),
                    case.setting(),
                    first.display(),
                    path.display()
                ));
            }
        }
    }
    merged.cases = cases.into_values().map(|(_, case)| case).collect();
    Ok(merged)
}

fn check_shards(parts: &[(&Path, Results)]) -> Result<(), String> {
    let mut runs = BTreeMap::<_, BTreeMap<usize, &Path>>::new();
    for (path, shard) in parts.iter().filter_map(|(path, part)| Some((*path, part.shard.as_ref()?))) {
        let (index, count) = (shard.index, shard.count);
        if !(1..=count).contains(&index) {
            return Err(format!("`{}` claims to be shard {index}/{count}, which cannot be", path.display()));
        }
        if let Some(first) = runs.entry((&shard.suite, count)).or_default().insert(index, path) {
            let (first, second) = (first.display(), path.display());
            return Err(format!("shard {index}/{count} is given twice, as `{first}` and `{second}`; leave one out"));
        }
    }
    for ((_, count), given) in &runs {
        let missing: Vec<_> =
            (1..=*count).filter(|index| !given.contains_key(index)).take(20).map(|i| format!("{i}/{count}")).collect();
        let (Some(path), false) = (given.values().next(), missing.is_empty()) else { continue };
        let advice = match runs.len() {
            1 => "give the results of every shard",
            _ => "the files come from runs with different scenarios, engines or numbers of shards",
        };
        let shards = if missing.len() == 1 { "shard" } else { "shards" };
        return Err(format!("missing {shards} {} of the run in `{}`; {advice}", missing.join(", "), path.display()));
    }
    Ok(())
}
