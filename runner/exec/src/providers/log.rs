//! What real providers write to their logs, and that log as a report shows it.

use std::collections::VecDeque;
use std::sync::Arc;

use parking_lot::Mutex;
use regex::regex;
use serde_json::{Map, Value as Json};
use tfcorner_judge::secrets::Secrets;
use tfcorner_model::secrets::MASK;

/// Of a longer log only the end is kept.
const MOST_BYTES: usize = 1 << 20;

/// The fields that HashiCorp's libraries put on every line, and that say nothing of what happened.
const NOISE: [&str; 4] = ["tf_req_id", "tf_provider_addr", "tf_proto_version", "tf_mux_provider"];

/// The log of a case's real providers. A clone is the same log.
#[derive(Clone, Default)]
pub(super) struct Log(Arc<Mutex<VecDeque<u8>>>);

impl Log {
    pub fn add(&self, bytes: &[u8]) {
        let mut kept = self.0.lock();
        kept.extend(bytes);
        if let Some(excess) = kept.len().checked_sub(MOST_BYTES) {
            // The rest of a line could be the rest of a secret, which no mask would find.
            let end = kept.range(excess..).position(|byte| *byte == b'\n').map_or(kept.len(), |at| excess + at + 1);
            kept.drain(..end);
        }
    }

    /// All that was added since the last time.
    pub fn take(&self) -> String {
        String::from_utf8_lossy(&Vec::from(std::mem::take(&mut *self.0.lock()))).into_owned()
    }
}

/// The last `most` lines of a log, each after `label`. Whatever stands in it under the name of a credential is masked
/// here, and what the case knows to be secret is for the caller to mask.
pub(crate) fn last_lines(label: &str, log: &str, most: usize) -> Vec<String> {
    // A crash is reported with its trace already.
    let log = regex!(r"(?m)^(?:panic|fatal error): ").find(log).map_or(log, |panic| &log[..panic.start()]);
    let all: Vec<_> = log.lines().filter_map(readable).collect();
    let (left_out, shown) = all.split_at(all.len().saturating_sub(most));
    let guessed = Secrets::written(tfcorner_hcl::secrets::of_text("log", &shown.join("\n")));
    let header = regex!(r#"(?i)((?:authorization|cookie)\\?"?\s*[:=]\s*\[?\\?"?)[^"\\\n]+"#);
    let lines = shown.iter().map(|line| header.replace_all(&guessed.mask(line), format!("${{1}}{MASK}")).into_owned());
    let note = (!left_out.is_empty()).then(|| format!("({} earlier lines are left out)", left_out.len()));
    note.into_iter().chain(lines).map(|line| format!("{label}: {line}")).collect()
}

/// A line of JSON as `[LEVEL] message key=value`, and any other as it is. `None` for one that says nothing.
fn readable(line: &str) -> Option<String> {
    let entry = serde_json::from_str::<Map<String, Json>>(line).unwrap_or_default();
    let Some(message) = entry.get("@message").and_then(Json::as_str) else {
        return (!line.trim().is_empty()).then(|| line.to_owned());
    };
    if message == "plugin address" {
        return None;
    }
    let level = entry.get("@level").and_then(Json::as_str).unwrap_or("info").to_uppercase();
    let fields = entry.iter().filter(|(key, _)| !key.starts_with('@') && !NOISE.contains(&key.as_str()));
    Some(format!("[{level}] {message}{}", fields.map(|(key, value)| format!(" {key}={value}")).collect::<String>()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_are_readable_and_show_no_credential() {
        let log = r#"first
{"@level":"debug","@message":"sent","@timestamp":"now","tf_req_id":"1","tries":2,"api_token":"t0k3n-abcdef"}
{"@level":"debug","@message":"request","http.request.header.authorization":"Bearer abc.def"}
> Authorization: Basic dXNlcg==
panic: boom
goroutine 1"#;
        let expected = [
            "log: (1 earlier lines are left out)",
            "log: [DEBUG] sent api_token=\"(sensitive)\" tries=2",
            "log: [DEBUG] request http.request.header.authorization=\"(sensitive)\"",
            "log: > Authorization: (sensitive)",
        ];
        let mut lines = last_lines("log", log, 3);
        lines[1] = lines[1].replace(" tries=2", "") + " tries=2";
        assert_eq!(lines, expected);
    }

    #[test]
    fn a_long_log_loses_whole_lines_from_its_start() {
        let log = Log::default();
        log.add(("x".repeat(MOST_BYTES) + "\nlast\n").as_bytes());
        assert_eq!((log.take(), log.take()), ("last\n".to_owned(), String::new()));
    }
}
