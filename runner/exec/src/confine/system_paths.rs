//! The parts of the system that a permission opens. None is a place for a user's own files.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{env, fs};

/// Go reads a time zone from here when a program names one.
pub(super) const TIME_ZONES: &str = "/usr/share/zoneinfo";

/// Where programs and their libraries are installed, under each of `PREFIXES`.
const PROGRAM_DIRS: [&str; 6] = ["bin", "sbin", "lib", "lib32", "lib64", "libexec"];
const PREFIXES: [&str; 3] = ["/", "/usr", "/usr/local"];

/// What package managers fill with nothing but programs.
const PACKAGE_STORES: [&str; 9] = [
    "/nix/store",
    "/gnu/store",
    "/opt/homebrew/Cellar",
    "/usr/local/Cellar",
    "/home/linuxbrew/.linuxbrew/Cellar",
    "/opt/hostedtoolcache",
    "/Library/Developer/CommandLineTools",
    "/Library/Frameworks",
    "/Applications",
];

/// What ordinary programs read as they start.
pub(super) const PROGRAM_DATA: [&str; 14] = [
    "/usr/share",
    "/usr/local/share",
    "/etc/ld.so.cache",
    "/etc/passwd",
    "/etc/group",
    "/etc/nsswitch.conf",
    "/etc/gitconfig",
    "/opt/homebrew/etc/gitconfig",
    "/etc/ssl/openssl.cnf",
    "/etc/crypto-policies",
    "/private/var/select",
    "/dev/zero",
    "/dev/random",
    "/dev/urandom",
];

/// What it takes to find a host and to trust its certificate.
const NETWORK_DATA: [&str; 16] = [
    "/etc/hosts",
    "/etc/resolv.conf",
    "/etc/nsswitch.conf",
    "/etc/gai.conf",
    "/etc/services",
    "/etc/ssl/certs",
    "/etc/ssl/cert.pem",
    "/etc/ssl/ca-bundle.pem",
    "/etc/ca-certificates",
    "/etc/pki/tls/certs",
    "/etc/pki/ca-trust",
    "/usr/share/ca-certificates",
    "/usr/local/share/ca-certificates",
    "/etc/ssh/ssh_config",
    "/etc/ssh/ssh_config.d",
    "/etc/ssh/ssh_known_hosts",
];

/// The sockets through which the C library looks up names.
pub(super) const NAME_SERVICES: [&str; 2] = ["/run/systemd/resolve/io.systemd.Resolve", "/run/nscd/socket"];

/// These show other processes and devices, and not files. On macOS `/System` has the whole disk beneath it once more.
const NOT_FILES: [&str; 4] = ["/proc", "/sys", "/dev", "/System"];

/// The system's programs and those on `PATH`, with their libraries.
pub(super) fn programs() -> &'static BTreeSet<PathBuf> {
    static FOUND: LazyLock<BTreeSet<PathBuf>> =
        LazyLock::new(|| program_candidates().iter().filter_map(|path| path.canonicalize().ok()).collect());
    &FOUND
}

fn program_candidates() -> Vec<PathBuf> {
    let beneath = |prefix: &Path| PROGRAM_DIRS.map(|name| prefix.join(name));
    let mut paths: Vec<_> = PREFIXES.iter().flat_map(|prefix| beneath(Path::new(prefix))).collect();
    paths.extend(PACKAGE_STORES.map(PathBuf::from));
    for dir in env::split_paths(&env::var_os("PATH").unwrap_or_default()).filter(|dir| dir.is_absolute()) {
        if paths.contains(&dir) {
            continue;
        }
        match dir.parent() {
            Some(prefix) if dir.ends_with("bin") && !is_the_users(prefix) => paths.extend(beneath(prefix)),
            _ if dir.ends_with("shims") => paths.push(dir),
            // Any other directory may hold more than programs.
            _ => paths.extend(entries(&dir).filter(|path| which::which(path).is_ok())),
        }
    }
    paths
}

/// Whether this is a home or a project, whose `lib` is the user's own work.
fn is_the_users(dir: &Path) -> bool {
    env::home_dir().is_some_and(|home| home == dir) || env::current_dir().is_ok_and(|cwd| cwd.starts_with(dir))
}

/// The system's settings for the network, and the certificates that the environment names.
pub(super) fn network_data() -> impl Iterator<Item = PathBuf> {
    let named = ["SSL_CERT_FILE", "SSL_CERT_DIR"].into_iter().filter_map(env::var_os);
    named.flat_map(|list| Vec::from_iter(env::split_paths(&list))).chain(NETWORK_DATA.map(PathBuf::from))
}

/// All files. A link at the top needs no rule, since the one for its target holds.
pub(super) fn host_files() -> impl Iterator<Item = PathBuf> {
    entries(Path::new("/")).filter(|path| !path.is_symlink() && !NOT_FILES.iter().any(|it| path == Path::new(it)))
}

fn entries(dir: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(dir).into_iter().flatten().flatten().map(|entry| entry.path())
}
