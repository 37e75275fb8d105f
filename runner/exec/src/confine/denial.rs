//! Recognises a denial by the sandbox in the words of an engine, or of a program that it ran.
//!
//! The kernel tells only the process that it denies, and with an ordinary error. So a complaint about a path counts only
//! if the sandbox forbids that path and the user could have reached it.

use std::collections::BTreeSet;
use std::path::Path;

use regex::regex;
use rustix::fs::access;
use tfcorner_model::permission::Permission;

use crate::process::{Access, Sandbox};

/// Each costs some system calls, and a text may have any number.
const MOST_COMPLAINTS: usize = 1000;

/// What a confined process tried to do, in the words that it used.
#[derive(Debug, PartialEq, Eq)]
pub enum Denial {
    /// To read a path.
    Read(String),
    /// To write one.
    Write(String),
    /// To run a program.
    Run(String),
    /// To reach a host or a socket.
    Connect(String),
}

impl Denial {
    /// Whether the text has any of the words by which one is found.
    pub fn may_be_in(text: &str) -> bool {
        regex!(r"(?i)denied|permitted|executable\s+file|be\s+read|resol(?:ve|ution)|connect").is_match(text)
    }

    /// The first in `text`, which is on one line. Relative paths start from `cwd`.
    pub fn find(text: &str, sandbox: &Sandbox, cwd: &Path) -> Option<Self> {
        let denied = regex!(r"(?i)permission denied|operation not permitted");
        let about_a_path = denied
            .find_iter(text)
            .take(MOST_COMPLAINTS)
            .find_map(|found| of_path(&text[..found.start()], sandbox, cwd));
        // Python names the path afterwards.
        let afterwards = regex!(r"(?:Permission denied|Operation not permitted): '([^']+)'").captures_iter(text);
        (of_program(text, sandbox).or(about_a_path))
            .or_else(|| afterwards.take(MOST_COMPLAINTS).find_map(|found| forbidden(&found[1], sandbox, cwd)))
            .or_else(|| of_module(text, sandbox, cwd))
            .or_else(|| of_network(text, sandbox))
    }

    /// What to tell the user, who has `allowed` these.
    pub fn refusal(&self, allowed: &BTreeSet<Permission>) -> String {
        let (what, permission) = match self {
            Self::Read(path) => (format!("reading `{path}`"), Some(Permission::HostFiles)),
            Self::Write(path) => (format!("writing `{path}`"), None),
            Self::Run(program)
                if allowed.contains(&Permission::Provisioners) || allowed.contains(&Permission::Scripts) =>
            {
                (format!("running `{program}`"), Some(Permission::HostFiles))
            }
            Self::Run(program) => (format!("running `{program}`"), Some(Permission::Provisioners)),
            Self::Connect(words) => (format!("a connection (`{words}`)"), Some(Permission::Network)),
        };
        let is_of_processes = matches!(self, Self::Read(path) if Path::new(path).starts_with("/proc"));
        let explained =
            permission.filter(|it| !allowed.contains(it) && !is_of_processes).and_then(|it| it.explanation());
        match explained {
            Some((why, help)) => format!("refused: {why}, so the sandbox denied {what}\nhelp: {help}"),
            None => format!(
                "refused: the sandbox denied {what}\nhelp: no permission opens that: a case writes only in its own \
                 directory and sees no other process, and a provider that is `confined` reaches nothing else"
            ),
        }
    }
}

fn of_program(text: &str, sandbox: &Sandbox) -> Option<Denial> {
    let started = regex!(r"fork/exec (.+?): (?:permission denied|operation not permitted)").captures(text);
    if let Some(program) = started.map(|found| found[1].to_owned()) {
        // A file of the scenario that is not executable is the scenario's own mistake.
        let is_allowed = Path::new(&program).canonicalize().map_or(true, |path| sandbox.allows(Access::Execute, &path));
        return (!sandbox.starts_processes || !is_allowed).then_some(Denial::Run(program));
    }
    // A launch that may run nothing has no `PATH` either.
    let sought = regex!(r#"exec: "([^"]+)": executable file not found in"#).captures(text)?;
    let has_programs = sandbox.allows(Access::Execute, &Path::new("/bin/sh").canonicalize().ok()?);
    if has_programs { None } else { Some(Denial::Run(sought[1].to_owned())) }
}

fn of_network(text: &str, sandbox: &Sandbox) -> Option<Denial> {
    let denied = regex!(
        r"(?:dial|listen) (tcp|udp|unix)[46]?:? (?:\S+ ){1,4}?(?:socket|connect|bind): (?:permission denied|operation not permitted)"
    );
    let by_go = denied.captures(text).filter(|found| !sandbox.network || &found[1] == "unix");
    // How the C library, curl, OpenSSH and shells say that they got no socket.
    let by_others = regex!(
        r"(?i)could not resolve host\S*|temporary failure in name resolution|failed to connect to \S+|socket: permission denied"
    );
    let words = match by_go {
        Some(found) => found.get_match(),
        None if sandbox.network => return None,
        None => by_others.find(text)?,
    };
    Some(Denial::Connect(words.as_str().to_owned()))
}

/// Engines do not say why they cannot read a module.
fn of_module(text: &str, sandbox: &Sandbox, cwd: &Path) -> Option<Denial> {
    let unread = regex!(r"(?:Module|The) directory (.+?) (?:does not exist or cannot|could not) be read");
    unread.captures_iter(text).find_map(|found| forbidden(&found[1], sandbox, cwd))
}

/// `before` is all that comes before the words "permission denied". A path may have spaces, so each start is tried.
fn of_path(before: &str, sandbox: &Sandbox, cwd: &Path) -> Option<Denial> {
    const QUOTES: [char; 7] = ['\'', '"', '`', '‘', '’', '“', '”'];
    const MOST_WORDS: usize = 32;
    let before = before.trim_end().strip_suffix(':')?.trim_end_matches(QUOTES);
    let starts = before.rmatch_indices(' ').map(|(at, _)| at + 1).take(MOST_WORDS);
    starts.map(|at| before[at..].trim_start_matches(QUOTES)).find_map(|path| forbidden(path, sandbox, cwd))
}

/// What the sandbox forbids of a path that the user could have reached.
fn forbidden(written: &str, sandbox: &Sandbox, cwd: &Path) -> Option<Denial> {
    use rustix::fs::Access as Mode;

    let path = cwd.join(written);
    // The process that it names may have ended by now.
    if path.starts_with("/proc") {
        return Some(Denial::Read(written.to_owned()));
    }
    let existing = path.ancestors().find_map(|path| path.canonicalize().ok())?;
    if path.exists() && !sandbox.allows(Access::Read, &existing) && access(&existing, Mode::READ_OK).is_ok() {
        return Some(Denial::Read(written.to_owned()));
    }
    let is_denied = !sandbox.allows(Access::Write, &existing) && access(&existing, Mode::WRITE_OK).is_ok();
    is_denied.then(|| Denial::Write(written.to_owned()))
}
