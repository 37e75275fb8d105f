//! The file format of snapshots, with texts as the judge normalises them.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use tfcorner_judge::noise::normalise;
use tfcorner_model::engine::Release;
use tfcorner_model::snapshot::Snapshot;

fn release(text: &str) -> Release {
    text.parse().unwrap()
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 64, ..Config::default() })]

    #[test]
    fn any_text_survives_the_file_however_its_lines_end(texts in prop::collection::vec("([ =|a\n\ré]|== tofu@1.0.0){0,12}", 1..5)) {
        let entry = |(minor, text): (usize, &String)| (release(&format!("terraform@1.{minor}.0")), normalise::text(text));
        let snapshot = Snapshot(texts.iter().enumerate().map(entry).collect());
        for end in ["\n", "\r\n", "  \n"] {
            prop_assert_eq!(&Snapshot::parse(&snapshot.render().replace('\n', end)).unwrap(), &snapshot);
        }
    }
}

#[test]
fn an_engine_that_is_not_listed_is_held_to_its_neighbour() {
    let snapshot =
        Snapshot::parse("tfcorner snapshot 1\n== terraform@1.5.7\n| old\n== terraform@1.9.8\n| new\n").unwrap();
    let text = |engine| snapshot.nearest(&release(engine)).unwrap().1;
    let engines = ["terraform@1.3.9", "terraform@1.8.5", "terraform@1.15.5", "tofu@1.6.0"];
    assert_eq!(engines.map(text), ["old", "old", "new", "new"]);
}
