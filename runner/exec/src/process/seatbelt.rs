//! macOS: spells a sandbox as the arguments of `sandbox-exec`.

use std::ffi::OsString;

use super::sandbox::{Access, Sandbox};

const PROGRAM: &str = "/usr/bin/sandbox-exec";

/// What any program needs to start. Signals are allowed since an engine sends signal 0 to the process that hosts its
/// providers, and takes an error for their death. `kern.proc` would give the environment of other processes.
const BASE: &str = r#"(version 1)
(deny default)
(allow signal file-read-metadata file-map-executable sysctl-read system-socket)
(deny sysctl-read (sysctl-name-prefix "kern.proc"))
(allow process-info* (target same-sandbox))
(allow file-read* (literal "/") (subpath "/usr/lib") (subpath "/System/Library") (subpath "/System/Cryptexes")
  (subpath "/System/Volumes/Preboot/Cryptexes") (subpath "/private/var/db/dyld") (subpath "/private/var/db/timezone"))
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo"))
"#;

/// Addresses, names and certificates.
const NETWORK: &str = r#"(allow network-outbound (remote ip "*:*") (literal "/private/var/run/mDNSResponder"))
(allow network-bind network-inbound (local ip "*:*"))
(allow mach-lookup (global-name "com.apple.trustd") (global-name "com.apple.trustd.agent")
  (global-name "com.apple.SecurityServer") (global-name "com.apple.SystemConfiguration.configd")
  (global-name "com.apple.SystemConfiguration.DNSConfiguration") (global-name "com.apple.dnssd.service"))
"#;

/// The words to put before a program and its arguments. Paths are parameters, so none needs quoting in the profile.
pub(super) fn prefix(sandbox: &Sandbox) -> Vec<OsString> {
    let (mut words, mut profile) = (vec![OsString::from(PROGRAM)], BASE.to_owned());
    for (index, (path, access)) in sandbox.rules.iter().enumerate() {
        // The system compares paths with their links resolved.
        let Ok(path) = path.canonicalize() else { continue };
        let mut parameter = OsString::from(format!("PATH{index}="));
        parameter.push(&path);
        words.extend(["-D".into(), parameter]);
        let filter = format!("({} (param \"PATH{index}\"))", if path.is_dir() { "subpath" } else { "literal" });
        profile += &match access {
            Access::Read => format!("(allow file-read* {filter})\n"),
            Access::Execute => format!("(allow file-read* process-exec {filter})\n"),
            Access::Write => format!(
                "(allow file-read* file-write* file-ioctl {filter})\n\
                 (allow network-bind network-inbound (local unix-socket {filter}))\n\
                 (allow network-outbound (remote unix-socket {filter}))\n"
            ),
        };
    }
    if sandbox.starts_processes {
        profile += "(allow process-fork)\n";
    }
    if sandbox.network {
        profile += NETWORK;
    }
    words.extend(["-p".into(), profile.into()]);
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_never_becomes_part_of_the_profile() {
        let dir = tempfile::Builder::new().prefix("\")) (allow default").tempdir().unwrap();
        let mut sandbox = Sandbox::default();
        sandbox.allow(Access::Read, [dir.path()]);
        let words: Vec<_> = prefix(&sandbox).into_iter().map(|word| word.into_string().unwrap()).collect();
        assert_eq!(words[2], format!("PATH0={}", dir.path().canonicalize().unwrap().display()));
        assert_eq!(words[4].strip_prefix(BASE), Some("(allow file-read* (subpath (param \"PATH0\")))\n"));
    }
}
