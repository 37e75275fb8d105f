//! Official releases from a mirror on loopback. These use the library, since the binary trusts only the pinned keys.

use std::fs;
use std::io::Read;
use std::net::TcpListener;
use std::sync::mpsc;

use pgp::composed::SignedPublicKey;
use tempfile::TempDir;
use tfcorner_exec::engine::{Engine, Engines, Error, Signer, Source, SourceSettings};
use tfcorner_model::engine::Product;

use crate::mirror::{self, Mirror, Published, Reply};
use crate::rig::Project;

const RELEASE: &str = "terraform@1.9.8";
const TOFU: &str = "tofu@1.11.5";

struct Setup {
    mirror: Mirror,
    signer: Signer,
    cache: TempDir,
}

impl Setup {
    fn new() -> Setup {
        let mirror = Mirror::start();
        Setup { signer: mirror.signer(), mirror, cache: tempfile::tempdir().unwrap() }
    }

    fn resolve(&self, spec: &str) -> Result<Vec<Engine>, Error> {
        let args = SourceSettings {
            source: Some(Source::Official),
            mirror: Some(self.mirror.url.replace("://", "://user:hunter2@")),
            cache_dir: Some(self.cache.path().join("é cache")),
        };
        Engines::new(&args, &Default::default())?.trusting(self.signer.clone()).resolve(&[spec.parse().unwrap()])
    }

    fn names(&self, spec: &str) -> Vec<String> {
        self.resolve(spec).unwrap().iter().map(|engine| engine.release.to_string()).collect()
    }

    fn downloads(&self) -> usize {
        self.mirror.requests().iter().filter(|path| path.ends_with(".zip")).count()
    }
}

/// Publishes a release, lets `spoil` at it, and requires that it is refused and leaves nothing behind.
#[track_caller]
fn assert_refused(complaint: &str, spoil: impl FnOnce(&Mirror, &Published)) {
    let setup = Setup::new();
    spoil(&setup.mirror, &setup.mirror.publish(RELEASE));
    let error = setup.resolve(RELEASE).unwrap_err();
    assert!(error.to_string().contains(complaint) && !error.to_string().contains("hunter2"), "{error}");
    assert!(!error.is_usage() && !matches!(error, Error::Unreachable { .. }), "{error:?}");
    // The cache, `engines` and the shelf are the first three levels.
    let left: Vec<_> = walkdir::WalkDir::new(&setup.cache).min_depth(4).into_iter().collect();
    assert!(left.is_empty(), "{left:?}");
}

#[test]
fn a_signed_release_is_fetched_once_and_then_needs_no_network() {
    for release in [RELEASE, "tofu@1.12.0-rc1"] {
        let setup = Setup::new();
        let published = setup.mirror.publish(release);
        let fetched = setup.resolve(release).unwrap();
        assert_eq!(fs::read_to_string(&fetched[0].path).unwrap(), mirror::pretender(release));
        assert_eq!(fetched[0].origin, format!("official: {}{}", setup.mirror.url, published.archive));
        let requests = setup.mirror.requests();
        assert_eq!((setup.resolve(release).unwrap(), setup.mirror.requests()), (fetched, requests));
    }
}

#[test]
fn ranges_are_read_from_each_products_index() {
    let setup = Setup::new();
    let versions = r#"{"0.13.7":{},"1.9.7":{},"1.9.8":{},"1.10.3":{},"1.10.4+ent":{},"1.11.0-rc1":{},"odd":{}}"#;
    setup.mirror.serve("/terraform/index.json", format!(r#"{{"versions":{versions}}}"#));
    setup.mirror.serve("/tofu/api.json", r#"{"versions":[{"id":"1.12.0-beta1"},{"id":"1.11.5"},{"id":"1.9.1"}]}"#);
    for release in [RELEASE, "terraform@1.10.3", "tofu@1.11.5", "tofu@1.12.0-beta1"] {
        setup.mirror.publish(release);
    }
    assert_eq!(setup.names("terraform@<2"), [RELEASE, "terraform@1.10.3"]);
    assert_eq!(setup.names("tofu@latest"), ["tofu@1.11.5"]);
    assert_eq!(setup.names("tofu@prerelease"), ["tofu@1.12.0-beta1"]);
    assert!(matches!(setup.resolve("terraform@0.13"), Err(Error::TooOld(_))));
    assert!(matches!(setup.resolve("tofu@>=3"), Err(Error::NoSuchRelease { .. })));
    assert!(matches!(setup.resolve("tofu@1.99.0"), Err(Error::NoSuchRelease { .. })));
}

#[test]
fn a_wrong_checksum_is_refused() {
    assert_refused("checksum is", |mirror, files| {
        mirror.serve(&files.archive, [mirror.body(&files.archive), vec![0]].concat())
    });
}

#[test]
fn checksums_that_changed_after_signing_are_refused() {
    assert_refused("no valid signature", |mirror, files| {
        mirror.serve(&files.sums, [mirror.body(&files.sums), vec![b'\n']].concat())
    });
}

#[test]
fn a_missing_withheld_or_garbled_signature_is_refused() {
    assert_refused("no signature at", |mirror, files| mirror.reply(&files.signature, [Reply::Status(404)]));
    assert_refused("503", |mirror, files| mirror.reply(&files.signature, [Reply::Status(503)]));
    assert_refused("cannot be read", |mirror, files| mirror.serve(&files.signature, "<html>Sign in</html>"));
}

#[test]
fn another_key_is_refused_even_as_a_subkey_of_the_right_one() {
    let stranger = mirror::new_key();
    let resign = |mirror: &Mirror, files: &Published, key: &SignedPublicKey| {
        mirror.serve(&files.signature, mirror::signature(&stranger, Product::Terraform, &mirror.body(&files.sums)));
        mirror.serve(&files.key, mirror::armored(key));
    };
    assert_refused("lacks the fingerprint", |mirror, files| resign(mirror, files, &stranger.clone().into()));
    assert_refused("no valid signature", |mirror, files| {
        let mut grafted = SignedPublicKey::from(mirror.key.clone());
        grafted.public_subkeys.extend(SignedPublicKey::from(stranger.clone()).public_subkeys);
        resign(mirror, files, &grafted);
    });
}

#[test]
fn a_download_that_is_always_cut_off_is_refused() {
    assert_refused("cut off", |mirror, files| {
        mirror.reply(&files.archive, [Reply::CutOff(mirror.body(&files.archive))])
    });
}

#[test]
fn an_archive_whose_paths_escape_is_refused() {
    for path in ["../outside", "/outside", "a/../../outside"] {
        let files = [("terraform", &*mirror::pretender(RELEASE)), (path, "")];
        assert_refused("escapes", |mirror, _| drop(mirror.publish_files(RELEASE, &files)));
        let setup = Setup::new();
        setup.mirror.publish_files(TOFU, &[("tofu", &mirror::pretender(TOFU)), (path, "")]);
        assert!(setup.resolve(TOFU).unwrap_err().to_string().contains("escapes"));
    }
}

#[test]
fn an_archive_without_the_promised_release_is_refused() {
    assert_refused("holds no `terraform`", |mirror, _| drop(mirror.publish_files(RELEASE, &[("README", "")])));
    let other = [("terraform", &*mirror::pretender("terraform@1.9.7"))];
    assert_refused("calls itself terraform@1.9.7", |mirror, _| drop(mirror.publish_files(RELEASE, &other)));
}

#[test]
fn a_passing_fault_is_retried() {
    let setup = Setup::new();
    let path = setup.mirror.publish(RELEASE).archive;
    let archive = setup.mirror.body(&path);
    setup.mirror.reply(&path, [Reply::Status(502), Reply::CutOff(archive.clone()), Reply::Whole(archive)]);
    assert_eq!((setup.names(RELEASE), setup.downloads()), (vec![RELEASE.to_owned()], 3));
}

#[test]
fn a_release_that_the_shipped_key_verifies_needs_no_host_for_the_key() {
    let setup = Setup::new();
    let key = setup.mirror.publish(RELEASE).key;
    assert_eq!(setup.names(RELEASE), [RELEASE]);
    assert!(!setup.mirror.requests().iter().any(|path| *path == key || path == "/elsewhere"));
}

#[test]
fn a_new_subkey_is_fetched_from_the_mirror_or_else_from_the_publisher() {
    let renewed = |at_mirror: Option<Reply>, is_published: bool| {
        let mut setup = Setup::new();
        setup.signer = setup.mirror.outdated_signer();
        let path = setup.mirror.publish(RELEASE).key;
        let second_block = [mirror::armored(&mirror::new_key().into()), setup.mirror.body(&path)].join(&b'\n');
        if is_published {
            setup.mirror.serve("/elsewhere", second_block);
        }
        if let Some(reply) = at_mirror {
            setup.mirror.reply(&path, [reply]);
        }
        setup.resolve(RELEASE).map_err(|error| error.to_string())
    };
    renewed(None, false).unwrap();
    for reply in [Reply::Status(404), Reply::Status(403), Reply::Whole(b"<html>Sign in</html>".into())] {
        renewed(Some(reply), true).unwrap();
    }
    let error = renewed(Some(Reply::Status(404)), false).unwrap_err();
    assert!(
        error.contains("no valid signature") && error.contains("/elsewhere: the server has no such file"),
        "{error}"
    );
}

#[test]
fn opentofu_comes_as_a_zip_where_there_is_no_tarball_and_a_damaged_tarball_is_refused() {
    let setup = Setup::new();
    setup.mirror.publish_archive(TOFU, "tar.gz", b"not gzip".into());
    assert!(setup.resolve(TOFU).unwrap_err().to_string().contains("damaged"));
    setup.mirror.publish_archive(TOFU, "zip", mirror::zipped(&[("tofu", &mirror::pretender(TOFU))]));
    assert_eq!(setup.names(TOFU), [TOFU]);
}

/// A proxy on loopback that hangs up, after it has told the first byte of each connection.
fn listening_proxy() -> (String, mpsc::Receiver<u8>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (address, (sender, receiver)) = (listener.local_addr().unwrap().to_string(), mpsc::channel());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let mut first = [0];
            stream.read_exact(&mut first).unwrap();
            let _ = sender.send(first[0]);
        }
    });
    (address, receiver)
}

#[test]
fn https_proxy_comes_before_all_proxy_and_no_proxy_is_bypassed_unasked() {
    let (project, mirror) = (Project::new(&[]), Mirror::start());
    mirror.serve("/tofu/api.json", r#"{"versions":[{"id":"1.11.5"}]}"#);
    let list = |url: &str, variables: &[(&str, &str)]| {
        let mut command = project.command(&["engines", "list", "tofu@latest", "--source=official", "--mirror", url]);
        for name in ["HTTPS_PROXY", "HTTP_PROXY", "ALL_PROXY", "NO_PROXY"] {
            command.env_remove(name).env_remove(name.to_lowercase());
        }
        project.finish(command.envs(variables.iter().copied()))
    };
    let ((http, http_heard), (socks, socks_heard)) = (listening_proxy(), listening_proxy());
    let (http, socks) = (format!("http://user:hunter%402@{http}"), format!("socks5://{socks}"));

    list(&mirror.url.replace("http", "https"), &[("https_proxy", &http), ("ALL_PROXY", &socks)])
        .exits(3)
        .never_says("hunter");
    assert_eq!(
        (http_heard.try_recv().ok(), socks_heard.try_recv().ok()),
        (Some(b'C'), None),
        "a CONNECT, and no SOCKS"
    );
    list(&mirror.url, &[("HTTPS_PROXY", ""), ("ALL_PROXY", &socks)]).exits(3);
    assert_eq!(socks_heard.try_recv(), Ok(5), "the greeting of SOCKS 5");
    list(&mirror.url, &[("HTTPS_PROXY", "ftp://user:hunter2@127.0.0.1")])
        .exits(2)
        .says("HTTPS_PROXY is not")
        .never_says("hunter");
    assert!(mirror.requests().is_empty());
    list(&mirror.url, &[("HTTPS_PROXY", &http), ("no_proxy", "localhost, 127.0.0.1")]).exits(0).says("tofu@1.11.5");
}

#[test]
fn runs_that_fill_the_cache_at_once_share_one_download() {
    let setup = Setup::new();
    setup.mirror.publish(RELEASE);
    std::thread::scope(|scope| {
        for _ in 0..6 {
            scope.spawn(|| assert_eq!(setup.names(RELEASE), [RELEASE]));
        }
    });
    assert_eq!(setup.downloads(), 1);
}

#[test]
fn an_entry_that_lost_its_binary_is_fetched_again_and_leftovers_are_cleared() {
    let setup = Setup::new();
    setup.mirror.publish(RELEASE);
    let path = setup.resolve(RELEASE).unwrap().remove(0).path;
    let leftover = path.parent().unwrap().with_file_name(".partial-killed");
    fs::create_dir(&leftover).unwrap();
    fs::remove_file(&path).unwrap();
    setup.resolve(RELEASE).unwrap();
    assert!(path.is_file() && !leftover.exists());
}
