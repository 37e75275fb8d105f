//! What the tests share: real engines, scenario directories, and the built program.

use std::collections::BTreeMap;
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use assert_cmd::assert::OutputAssertExt;
use assert_cmd::cargo::cargo_bin;
use parking_lot::Mutex;
use serde_json::Value as Json;
use tempfile::TempDir;
use tfcorner_exec::Context;
use tfcorner_exec::engine::{Engine, Engines, SourceSettings};

pub const TERRAFORM: &str = "terraform@1.15.5";
pub const OLD_TERRAFORM: &str = "terraform@1.5.7";
pub const TOFU: &str = "tofu@1.11.5";

/// The source that `TFCORNER_SOURCE` names.
pub fn engines() -> Engines {
    Engines::new(&SourceSettings::from_env().unwrap(), &Context::default()).unwrap()
}

/// A real engine, fetched once into the user's cache from the source that `TFCORNER_SOURCE` names.
pub fn engine(release: &str) -> Engine {
    static FETCHED: Mutex<BTreeMap<String, Engine>> = Mutex::new(BTreeMap::new());
    let fetch = || engines().fetch(&release.parse().unwrap()).unwrap();
    FETCHED.lock().entry(release.to_owned()).or_insert_with(fetch).clone()
}

/// A directory laid out as a filesystem mirror, and in it the binary of a real `hashicorp/NAME` from conda-forge.
/// `None`, with a notice, where there is no `micromamba`; in CI that is a failure.
pub fn real_provider(name: &str) -> Option<(PathBuf, PathBuf)> {
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _turn = ONE_AT_A_TIME.lock();
    let cache = engines().cache_dir().join("test-providers");
    let mirror = cache.join(name);
    if !mirror.exists() {
        let Ok(micromamba) = which::which("micromamba") else {
            assert!(env::var_os("CI").is_none(), "the real `{name}` provider comes through `micromamba`");
            let _ = writeln!(std::io::stderr(), "SKIPPED: the real `{name}` provider needs `micromamba`");
            return None;
        };
        fs::create_dir_all(&cache).unwrap();
        let scratch = tempfile::tempdir_in(&cache).unwrap();
        let mut create = Command::new(micromamba);
        create.args(["create", "-qy", "--no-deps", "--always-copy", "--override-channels", "-c", "conda-forge", "-p"]);
        create.arg(scratch.path().join("env")).arg(format!("terraform-provider-{name}")).assert().success();
        // Another test program may have got there first.
        let _ = fs::rename(scratch.path().join("env/plugins"), &mirror);
    }
    let mut files = walkdir::WalkDir::new(&mirror).into_iter().map(Result::unwrap);
    let binary = files.find(|file| file.file_name().to_string_lossy().starts_with("terraform-provider-"));
    Some((mirror, binary.unwrap().into_path()))
}

/// The engines for tests that go over several: those in `TFCORNER_ENGINES`, or else the three above.
pub fn matrix() -> Vec<String> {
    let named = env::var("TFCORNER_ENGINES").unwrap_or([TERRAFORM, OLD_TERRAFORM, TOFU].join(" "));
    named.split_whitespace().map(str::to_owned).collect()
}

/// The `tfcorner` program, with nothing set that would change its output.
pub fn tfcorner() -> Command {
    let mut command = Command::new(cargo_bin!("tfcorner"));
    command.env("CHECKPOINT_DISABLE", "1").env_remove("GITHUB_ACTIONS").env_remove("GITHUB_STEP_SUMMARY");
    command
}

/// The repository's own scenarios.
pub fn bundled() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../scenarios")
}

/// A scratch directory with a scenario in `case/`, and `tmp/` as the program's temporary directory.
pub struct Project(TempDir);

impl Project {
    /// File names are from `case/`.
    pub fn new(files: &[(&str, &str)]) -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        fs::create_dir(project.path("tmp")).unwrap();
        files.iter().for_each(|(name, text)| project.write(&format!("case/{name}"), text));
        project
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    pub fn write_program(&self, name: &str, text: &str) {
        self.write(name, text);
        fs::set_permissions(self.path(name), PermissionsExt::from_mode(0o755)).unwrap();
    }

    /// A wrapper that runs `script` and then, if that returns, the pinned Terraform, which is `$REAL`.
    pub fn wrapped_engine(&self, script: &str) -> String {
        self.wrapped(TERRAFORM, script)
    }

    pub fn wrapped(&self, release: &str, script: &str) -> String {
        let real = shell_words::quote(engine(release).path.to_str().unwrap()).into_owned();
        let text =
            format!("#!/bin/sh\nREAL={real}\nif [ \"$1\" != version ]; then\n{script}\nfi\nexec \"$REAL\" \"$@\"\n");
        self.write_program("engine", &text);
        self.path("engine").display().to_string()
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The program, started in this directory.
    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = tfcorner();
        command.current_dir(self.0.path()).env("TMPDIR", self.path("tmp")).args(args);
        command
    }

    /// `tfcorner run case` on one engine, with its results in `results.json`.
    pub fn run_command(&self, release: &str) -> Command {
        let mut command = self.command(&["run", "case", "--json", "results.json", "-e"]);
        command.arg(engine(release).path);
        command
    }

    /// Runs `case` on the pinned Terraform.
    pub fn run(&self, more: &[&str]) -> Ran {
        self.finish(self.run_command(TERRAFORM).args(more))
    }

    /// Runs a command to its end.
    pub fn finish(&self, command: &mut Command) -> Ran {
        let _ = fs::remove_file(self.path("results.json"));
        self.ran(command.assert().get_output().clone())
    }

    pub fn ran(&self, output: std::process::Output) -> Ran {
        let json =
            fs::read(self.path("results.json")).map_or(Json::Null, |bytes| serde_json::from_slice(&bytes).unwrap());
        let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        Ran { code: output.status.code(), text, json }
    }

    /// What the program has left in its temporary directory.
    pub fn leftovers(&self) -> Vec<PathBuf> {
        fs::read_dir(self.path("tmp")).unwrap().map(|entry| entry.unwrap().path()).collect()
    }
}

pub struct Ran {
    pub code: Option<i32>,
    /// Standard output, then standard error.
    pub text: String,
    /// `results.json`, or null.
    pub json: Json,
}

impl Ran {
    #[track_caller]
    pub fn exits(&self, code: i32) -> &Self {
        assert_eq!(self.code, Some(code), "{}", self.text);
        self
    }

    #[track_caller]
    pub fn says(&self, part: &str) -> &Self {
        assert!(self.text.contains(part), "no `{part}` in:\n{}", self.text);
        self
    }

    #[track_caller]
    pub fn never_says(&self, part: &str) -> &Self {
        assert!(
            !self.text.contains(part) && !self.json.to_string().contains(part),
            "`{part}` in:\n{}\n{}",
            self.text,
            self.json
        );
        self
    }

    pub fn verdicts(&self) -> Vec<&str> {
        self.json["cases"].as_array().into_iter().flatten().filter_map(|case| case["verdict"].as_str()).collect()
    }
}
