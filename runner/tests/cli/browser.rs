//! The HTML report in a real browser. `make test-browser` runs this.
//!
//! The page allows no script, so a second page frames it, works its controls and writes down what is visible.

use std::fs;
use std::process::Command;
use std::time::Duration;

use serde_json::json;
use tfcorner_exec::process::{self, Limits};

const HOSTILE: &str = "</pre><img src=x onerror=alert(1)><script>alert(1)</script>";

const DRIVER: &str = r##"<!DOCTYPE html><meta charset="utf-8"><pre id="seen"></pre>
<iframe src="report.html" width="1200" height="800"></iframe>
<script>
onload = () => {
  const page = frames[0].document;
  const visible = (selector) => [...page.querySelectorAll(selector)].filter((node) => node.checkVisibility());
  const note = (label, texts) => seen.append(`${label}: ${texts.join(" ")}\n`);
  const look = (label, selector) => note(label, visible(selector).map((node) => node.firstChild.textContent));
  const press = (selector) => page.querySelector(selector).click();
  for (const filter of ["mixed", "wrong", "buggy", "all"]) {
    press(`#show-${filter}`);
    look(filter, "tbody th");
  }
  look("closed", "section h2");
  press("td > button.bad");
  look("opened", "section h2");
  note("account", [visible("section pre")[0].textContent.includes("actual: </pre><img src=x")]);
  press(":popover-open .close");
  look("closed again", "section h2");
  press("#with-terraform");
  look("without terraform", "thead th, td > button");
  page.querySelector("select").value = "a/";
  look("one directory", "tbody th");
  note("injected", [page.querySelectorAll("img, script").length]);
};
</script>"##;

#[test]
#[ignore = "needs Chromium: run `make test-browser`"]
fn the_page_filters_its_grid_and_opens_a_cell() {
    let step =
        json!({"kind": "plan", "name": "p", "verdict": "fail", "failures": [{"message": "m", "actual": HOSTILE}]});
    let results = json!({"format_version": 1, "cases": [
        {"scenario": "a/fine", "engine": "terraform@1.9.8", "protocol": 6, "verdict": "pass", "description": HOSTILE},
        {"scenario": "a/fine", "engine": "tofu@1.9.1", "protocol": 6, "verdict": "pass"},
        {"scenario": "a/buggy", "engine": "tofu@1.9.1", "protocol": 6, "verdict": "known_bug"},
        {"scenario": "b/broken", "engine": "terraform@1.9.8", "protocol": 6, "verdict": "fail", "steps": [step]},
    ]});
    let dir = tempfile::tempdir().unwrap();
    fs::write(dir.path().join("results.json"), results.to_string()).unwrap();
    let report = crate::rig::tfcorner()
        .current_dir(dir.path())
        .args(["report", "results.json", "--html", "report.html"])
        .output();
    assert_eq!(report.unwrap().status.code(), Some(1));
    fs::write(dir.path().join("driver.html"), DRIVER).unwrap();

    let mut chromium = Command::new(std::env::var_os("CHROMIUM").unwrap_or("chromium".into()));
    chromium.args(["--headless", "--disable-gpu", "--no-first-run", "--allow-file-access-from-files", "--dump-dom"]);
    chromium.args(["--disable-background-networking", "--disable-component-update", "--disable-sync"]);
    chromium.arg("--host-resolver-rules=MAP * ~NOTFOUND");
    chromium.args(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
    chromium.arg(format!("--user-data-dir={}/profile", dir.path().display())).arg(dir.path().join("driver.html"));
    let output = process::run(&mut chromium, &[], &Limits::new(Duration::from_secs(120), &Default::default()))
        .expect("Chromium starts");

    let seen = output.stdout.split_once("id=\"seen\">").and_then(|(_, rest)| rest.split_once("</pre>"));
    let seen: Vec<_> = seen.unwrap_or_else(|| panic!("{output:?}")).0.lines().map(str::trim_end).collect();
    let expected = [
        "mixed: b/ broken a/ buggy",
        "wrong: b/ broken",
        "buggy: a/ buggy",
        "all: b/ broken a/ buggy fine",
        "closed:",
        "opened: b/broken",
        "account: true",
        "closed again:",
        "without terraform: OpenTofu 1.9.1 bug ok",
        "one directory: a/ buggy fine",
        "injected: 0",
    ];
    assert_eq!(seen, expected);
}
