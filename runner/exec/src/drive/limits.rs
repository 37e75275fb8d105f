//! Tells a launch that has reached a limit from one that has crashed or failed.

use regex::regex;
use tfcorner_model::observation::Limit;
use walkdir::WalkDir;

use crate::process::MAX_FILE_SIZE;
use crate::workspace::Workspace;

/// Whether a Go program, which is known to have died with these words, was refused memory. Only the words before its
/// first stack trace are its own diagnosis.
pub(super) fn lacked_memory(last_words: &str) -> bool {
    let refused = regex!(
        r"(?m)^(?:fatal error: (?:runtime: )?(?:out of memory|cannot allocate memory|failed to allocate)|runtime: out of memory|runtime/cgo: (?:pthread_create failed|out of memory))"
    );
    last_words.split_once("\ngoroutine ").is_some_and(|(diagnosis, _)| refused.is_match(diagnosis))
}

/// The limit on the size of a file, if any of `texts` complains of it and the case has a file of that size.
pub(super) fn of_files<'a>(workspace: &Workspace, texts: impl IntoIterator<Item = &'a str>) -> Option<Limit> {
    let complaint = regex!(r"(?i)file\s+too\s+large|file\s*size\s+limit\s+exceeded");
    let is_at_limit = |file: walkdir::DirEntry| file.metadata().is_ok_and(|file| file.len() == MAX_FILE_SIZE);
    let has_reached = texts.into_iter().any(|text| complaint.is_match(text))
        && workspace.directories().into_iter().flat_map(WalkDir::new).flatten().any(is_at_limit);
    has_reached.then_some(Limit::FileSize)
}
