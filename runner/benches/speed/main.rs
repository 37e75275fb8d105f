//! The benchmark: each piece of work beside its peer, in one run. `docs/performance.md` has the method.
//!
//! Words on the command line choose sections, as in `cargo bench -p tfcorner -- replay scale`.

mod features;
mod hunt;
mod measure;
mod peers;
mod provider;
#[allow(dead_code)]
#[path = "../../tests/cli/rig.rs"]
mod rig;
mod scale;

const SECTIONS: [(&str, fn()); 8] = [
    ("replay", peers::replay),
    ("terraform-test", peers::terraform_test),
    ("share", peers::share),
    ("provider", provider::compare),
    ("list", scale::listing),
    ("scale", scale::tenfold),
    ("features", features::all),
    ("hunt", hunt::all),
];

fn main() {
    let words: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    println!("{} on {} cores; medians of {} rounds", rig::TERRAFORM, tfcorner_exec::pool::cores(), measure::ROUNDS);
    for (name, section) in SECTIONS {
        if words.is_empty() || words.iter().any(|word| word == name) {
            println!("\n## {name}");
            section();
        }
    }
}
