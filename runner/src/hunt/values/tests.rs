use fastrand::Rng;
use tfcorner_hcl::syntax::parse_file;

use super::draw::Draw;
use super::term::{Disguise, Spelling, Term, Twin, preamble};

fn terms(seed: u64) -> impl Iterator<Item = Term> {
    let mut rng = Rng::with_seed(seed);
    (0..150).map(move |_| {
        let ty = rng.ty(3);
        let term = rng.term(&ty);
        rng.disguise(term, &ty)
    })
}

#[test]
fn a_seed_gives_the_same_terms() {
    assert_eq!(Vec::from_iter(terms(1)), Vec::from_iter(terms(1)));
    assert_ne!(Vec::from_iter(terms(1)), Vec::from_iter(terms(2)));
}

#[test]
fn each_twin_parses_and_wears_only_its_own_disguises() {
    for term in terms(3) {
        for twin in [Twin::Known, Twin::Unknown, Twin::Sensitive, Twin::Both, Twin::Ephemeral] {
            let text = term.spelt(twin, Spelling::SEEDED);
            assert!(parse_file("main.tf", &format!("{}locals {{ a = {text} }}", preamble(&text))).is_some(), "{text}");
            assert_eq!(text.contains("local.unknown_"), twin.has_unknowns(), "{text}");
            assert_eq!(text.contains("sensitive(") || text.contains("ephemeral"), twin.has_marks(), "{text}");
        }
    }
}

#[test]
fn shrinking_ends() {
    for term in terms(4).take(40) {
        assert!(term.simpler().iter().all(|simpler| simpler.weight() < term.weight()), "{term:?}");
    }
}

#[test]
fn a_prefix_never_makes_an_escape() {
    let spelt = Term::text("${a}").disguised(Disguise::Prefix(1)).spelt(Twin::Unknown, Spelling::SEEDED);
    assert_eq!(spelt, r#""${tolist(["$${a}"])[local.unknown_zero]}""#);
}
