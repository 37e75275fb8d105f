//! Each format, on results that hold every verdict and text that means harm.

use std::path::Path;

use proptest::prelude::*;
use pulldown_cmark::{Event, Options, Parser, Tag};
use tfcorner_model::diagnostic::*;
use tfcorner_model::results::*;
use tfcorner_model::source::Location;

use super::*;

const HOSTILE: &str = "<script>alert(1)</script> ]]> | `x` ``` [a](b) \x1b]0;title\x07\r\0\u{202e}\u{ffff}";

fn case(scenario: &str, engine: &str, verdict: Verdict) -> CaseResult {
    CaseResult {
        scenario: scenario.into(),
        engine: engine.parse().unwrap(),
        protocol: 6,
        verdict,
        details: Details::default(),
    }
}

fn failed(scenario: &str, engine: &str, actual: &str) -> CaseResult {
    let mut case = case(scenario, engine, Verdict::Fail);
    let at = Location { file: "a,b/scenario.hcl".into(), line: 7, column: 13, width: 1, text: "  planned = 2".into() };
    case.details.rerun = "tfcorner run a".into();
    case.details.steps.push(StepResult {
        kind: "plan".into(),
        name: "grow".into(),
        verdict: Verdict::Fail,
        engine: None,
        millis: 120,
        failures: vec![FailureReport {
            message: "the output differs".into(),
            at: Some(at),
            expected: Some("2".into()),
            actual: Some(actual.into()),
            diff: None,
        }],
        diagnostics: vec![Diagnostic {
            severity: Severity::Warning,
            phase: Phase::Plan,
            summary: "Deprecated".into(),
            detail: "Use the other.".into(),
            address: Some("corner_thing.a".into()),
            file: Some("main.tf".into()),
            line: Some(3),
        }],
        crash: None,
        trace: Vec::new(),
    });
    case
}

fn hostile_findings() -> String {
    use findings_page::{Card, Page};
    let (text, pair) = (|| HOSTILE.to_owned(), || vec![(HOSTILE.to_owned(), HOSTILE.to_owned())]);
    let (key, badge, title, command) = (text(), text(), text(), Some(text()));
    let card = Card { key, badge, title, facts: pair(), blocks: pair(), command, ..Card::default() };
    Page { headline: text(), summary: vec![text()], cards: vec![card; 5], ..Page::default() }.render()
}

fn results(cases: Vec<CaseResult>) -> Results {
    Results { format_version: FORMAT_VERSION, shard: None, interrupted: false, millis: 1500, cases }
}

fn mixed() -> Results {
    let over_five = CaseResult { protocol: 5, ..case("b/bug", "tofu@1.9.1", Verdict::Skip) };
    results(vec![
        case("a/fine", "terraform@1.10.3", Verdict::Pass),
        case("a/fine", "terraform@1.9.8", Verdict::Pass),
        case("a/fine", "tofu@1.9.1", Verdict::Pass),
        case("b/bug", "terraform@1.10.3", Verdict::KnownBug),
        case("b/bug", "terraform@1.9.8", Verdict::Skip),
        case("b/bug", "tofu@1.9.1", Verdict::Pass),
        over_five,
        failed("c/broken", "terraform@1.10.3", "3"),
        failed("c/broken", "terraform@1.9.8", "3"),
        case("c/broken", "tofu@1.9.1", Verdict::Error),
    ])
}

fn hostile() -> Results {
    let mut case = failed(HOSTILE, "tofu@1.9.1", &format!("{HOSTILE}\n::stop-commands::x\n##[error]y"));
    (case.details.description, case.details.origin) = (HOSTILE.into(), HOSTILE.into());
    case.details.upstream.push(HOSTILE.into());
    results(vec![case])
}

fn plain(styled: &str) -> String {
    anstream::adapter::strip_str(styled).to_string()
}

fn markdown_events(text: &str) -> Vec<Event<'_>> {
    Parser::new_ext(text, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_MATH).collect()
}

#[test]
fn a_failure_shows_its_line_both_values_the_diagnostics_and_the_rerun() {
    let expected = r#"FAIL      a  tofu@1.9.1  0.00s
  plan "grow": FAIL (0.12s)
    the output differs
       --> a,b/scenario.hcl:7:13
      7 |   planned = 2
        |             ^
      expected: 2
        actual: [
                  3,
                ]
    Warning in plan: Deprecated
      with corner_thing.a, on main.tf line 3
      Use the other.
  rerun: tfcorner run a

"#;
    assert_eq!(plain(&terminal::case_text(&failed("a", "tofu@1.9.1", "[\n  3,\n]"))), expected);
}

#[test]
fn the_grid_orders_releases_by_number_and_folds_the_rows_that_all_passed() {
    let expected = "

                           terraform    tofu
                           1.9.8 1.10.3 1.9.1
b/bug                      -     bug    -/ok
c/broken                   FAIL  FAIL   ERROR
1 scenario that all passed ok    ok     ok
bug: a known bug showed; -: skipped; ERROR: could not be judged; a/b: protocol 5/protocol 6

Failed: 10 cases on 3 engines in 1.50s: 4 passed, 1 known bug, 2 skipped, 2 failed, 1 error
";
    assert_eq!(plain(&terminal::end_text(&mixed())), expected);
}

#[test]
fn a_run_that_was_cut_short_or_ran_nothing_never_reads_as_a_pass() {
    let cut = Results { interrupted: true, ..results(vec![case("a", "tofu@1.9.1", Verdict::Pass)]) };
    assert!(plain(&terminal::end_text(&cut)).contains("Interrupted: 1 case"));
    assert!(junit::render(&cut).unwrap().contains("<error message=\"the run was interrupted"));
    assert!(markdown::render(&results(Vec::new())).starts_with("## tfcorner: Nothing ran"));
}

#[test]
fn a_huge_value_is_cut_around_the_place_where_it_differs() {
    let (start, end) = ("é".repeat(500_000), "z".repeat(500_000));
    let mut case = failed("a", "tofu@1.9.1", &format!("{start}LEFT{end}"));
    case.details.steps[0].failures[0].expected = Some(format!("{start}RIGHT{end}"));
    let text = describe(&case);
    assert!(text.len() < 6000 && text.contains("éLEFTz") && text.contains("éRIGHTz"), "{text}");
}

#[test]
fn no_format_lets_a_control_character_through() {
    let results = hostile();
    let formats = [
        describe(&results.cases[0]),
        junit::render(&results).unwrap(),
        markdown::render(&results),
        html::render(&results).unwrap(),
        hostile_findings(),
        known_bugs(&results),
        github::annotations(&results, None),
        terminal::case_text(&results.cases[0]).replace("\x1b[", "")
            + &terminal::end_text(&results).replace("\x1b[", ""),
    ];
    for text in formats {
        assert!(!text.contains(['\x1b', '\x07', '\r', '\0', '\u{202e}', '\u{ffff}']), "{text:?}");
        assert!(text.contains("u{1b}"), "{text}");
    }
}

#[test]
fn markup_in_names_and_output_stays_text() {
    for text in [junit::render(&hostile()).unwrap(), html::render(&hostile()).unwrap(), hostile_findings()] {
        assert!(!text.contains("<script>") && !text.contains("]]>") && text.contains("alert(1)"), "{text}");
    }
    for text in [markdown::render(&hostile()), known_bugs(&hostile())] {
        let live = markdown_events(&text).into_iter().find(|event| match event {
            Event::Html(html) | Event::InlineHtml(html) => html.contains("script"),
            Event::Code(code) => code.as_ref() == "x",
            event => matches!(event, Event::Start(Tag::Link { .. })),
        });
        assert_eq!(live, None, "{text}");
    }
}

#[test]
fn junit_counts_failures_errors_and_skips_and_passes_a_known_bug() {
    let xml = junit::render(&mixed()).unwrap();
    let count = |tag| xml.matches(tag).count();
    assert_eq!([count("<testcase "), count("<failure "), count("<error "), count("<skipped ")], [10, 2, 1, 2]);
    assert!(xml.contains("<testsuite name=\"tofu@1.9.1, protocol 5\"") && xml.contains("value=\"known_bug\""), "{xml}");
}

#[test]
fn markdown_leads_with_failures_and_tells_a_shared_one_once() {
    let text = markdown::render(&mixed());
    assert!(
        text.contains(":-: |\n| c/broken | **FAIL** | **FAIL** | **ERROR** |\n| b/bug | - | **bug** | -/ok |"),
        "{text}"
    );
    assert!(text.contains("On terraform@1.9.8; terraform@1.10.3:") && !text.contains("a/fine"), "{text}");
    assert_eq!(text.matches("the output differs").count(), 1);
}

#[test]
fn markdown_fits_a_comment_however_much_failed() {
    let text = markdown::render(&results((0..3000).map(|n| failed(&format!("s/{n}"), "tofu@1.9.1", "3")).collect()));
    assert!(text.len() < 65_536 && text.contains("more failures did not fit") && text.contains("3000 failed"));
}

#[test]
fn the_page_of_bugs_links_reports_and_leaves_out_other_scenarios() {
    let mut results = mixed();
    results.cases[4].details.upstream = vec!["hashicorp/terraform#1".into(), "javascript:x/y#2".into()];
    let text = known_bugs(&results);
    assert!(
        text.contains("[hashicorp/terraform#1](https://github.com/hashicorp/terraform/issues/1), javascript:x/y#2 |")
    );
    assert!(text.contains("| b/bug | - | **bug** | -/ok |") && !text.contains("a/fine"), "{text}");
}

#[test]
fn a_line_that_fails_on_two_engines_gets_one_annotation() {
    let text = github::annotations(&mixed(), None);
    let at_line: Vec<_> = text.lines().filter(|line| line.contains("file=")).collect();
    assert_eq!((text.lines().count(), at_line.len()), (2, 1), "{text}");
    assert!(at_line[0].starts_with("::error file=a%2Cb/scenario.hcl,line=7,col=13,title=c/broken::"), "{text}");
    assert!(at_line[0].ends_with("%0Aon terraform@1.10.3; terraform@1.9.8"), "{text}");
}

#[test]
fn engine_output_cannot_give_github_a_command() {
    let text = plain(&github::disarmed(&terminal::case_text(&hostile().cases[0])));
    assert!(text.contains("::stop-commands::") && !text.contains("##["), "{text}");
    assert!(text.lines().all(|line| !line.trim_start().starts_with("::")), "{text}");
    assert_eq!(github::annotations(&hostile(), None).lines().count(), 1);
}

#[test]
fn shards_merge_only_if_each_is_given_once() {
    let shard = |index: usize, suite: &str| {
        let shard = Some(Shard { index, count: 2, suite: suite.into() });
        (
            Path::new("x.json"),
            Results { shard, ..results(vec![case(&format!("s{index}"), "tofu@1.9.1", Verdict::Pass)]) },
        )
    };
    let merged = merge::merge(vec![shard(2, "a"), shard(1, "a")]).unwrap();
    assert_eq!((&merged.shard, &*merged.cases[0].scenario, merged.cases.len()), (&None, "s1", 2));
    for (parts, complaint) in [
        (vec![shard(1, "a")], "missing shard 2/2"),
        (vec![shard(1, "a"), shard(2, "a"), shard(1, "a")], "shard 1/2 is given twice"),
        (vec![shard(1, "a"), shard(2, "b")], "different scenarios"),
        (vec![shard(3, "a")], "cannot be"),
        (vec![(Path::new("a"), mixed()), (Path::new("b"), mixed())], "is given twice, in `a` and in `b`"),
    ] {
        let message = merge::merge(parts).unwrap_err();
        assert!(message.contains(complaint), "{message}");
    }
}

#[test]
fn json_reads_back_as_it_was_written_even_with_a_byte_order_mark() {
    let dir = tempfile::tempdir().unwrap();
    let path = dir.path().join("new dir/résults.json");
    let outputs = Outputs { json: Some(path.clone()), ..Outputs::default() };
    outputs.check().unwrap();
    assert!(!path.exists());
    outputs.write(&hostile()).unwrap();
    let saved = std::fs::read_to_string(&path).unwrap().replace('\n', "\r\n");
    std::fs::write(&path, format!("\u{feff}{saved}")).unwrap();
    assert_eq!(merge_files(&[path]).unwrap(), hostile());
}

#[test]
fn a_report_that_cannot_be_written_is_told_early_and_stops_no_other() {
    let dir = tempfile::tempdir().unwrap();
    let html = dir.path().join("page.html");
    let outputs = Outputs { json: Some(dir.path().into()), html: Some(html.clone()), ..Outputs::default() };
    assert!(outputs.check().unwrap_err().to_string().contains("cannot write `"));
    assert!(outputs.write(&mixed()).is_err() && html.exists());
    let twice = Outputs { json: Some(html.clone()), html: Some(html), ..Outputs::default() };
    assert!(twice.check().unwrap_err().to_string().contains("two reports"));
}

#[test]
fn a_link_to_a_report_stays_a_link() {
    let dir = tempfile::tempdir().unwrap();
    let (file, link) = (dir.path().join("file"), dir.path().join("link"));
    std::fs::write(&file, "## tfcorner: old").unwrap();
    std::os::unix::fs::symlink(&file, &link).unwrap();
    Destination(&link).write("new").unwrap();
    assert_eq!((link.is_symlink(), &*std::fs::read_to_string(file).unwrap()), (true, "new"));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn escaped_text_reads_the_same_in_a_table_cell(text in "[!-?A-~é]([ -?A-~é]{0,20}[!-?A-~])?") {
        let table = format!("| {} | end |\n| - | - |\n", markdown::escaped(&text));
        let read: String = (markdown_events(&table).iter())
            .filter_map(|event| if let Event::Text(part) = event { Some(part.as_ref()) } else { None })
            .collect();
        prop_assert_eq!(read, text + "end");
    }
}
