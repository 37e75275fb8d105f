//! Properties of the masker.

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use tfcorner_judge::secrets::Secrets;
use tfcorner_model::problem::Problems;
use tfcorner_model::source::Source;

/// No other text in these tests has a capital letter, but for base64.
const SECRET: &str = "[A-Z]{3}[A-Z0-9 &<>/+%\"\\\\'é😀]{0,12}[A-Z]{3}";
const AROUND: &str = "[a-z \n=\"é]{0,12}";

fn knowing(secret: &str) -> Secrets {
    let mut secrets = Secrets::default();
    secrets.add(&secret.into());
    secrets
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 96, ..Config::default() })]

    #[test]
    fn each_spelling_is_masked_and_nothing_around_it(secret in SECRET, before in AROUND, after in AROUND) {
        let unquoted = |text: &str| {
            let quoted = serde_json::to_string(text).unwrap();
            quoted[1..quoted.len() - 1].to_owned()
        };
        let by_go = unquoted(&secret).replace('&', "\\u0026").replace('<', "\\u003c").replace('>', "\\u003e");
        let byte = |byte: u8| match byte {
            b' ' => "+".to_owned(),
            _ if byte.is_ascii_alphanumeric() => char::from(byte).to_string(),
            _ => format!("%{byte:02X}"),
        };
        let in_url = secret.bytes().map(byte).collect();
        let spellings = [unquoted(&secret), unquoted(&by_go), by_go, in_url, secret.replace(' ', "\n│ "), secret.clone()];
        let secrets = knowing(&secret);
        for spelt in spellings {
            prop_assert_eq!(secrets.mask(&format!("{before}{spelt}{after}")), format!("{before}(sensitive){after}"));
        }
        prop_assert_eq!(secrets.mask(&format!("{before}{after}")), format!("{before}{after}"));
    }

    #[test]
    fn base64_is_masked_at_any_offset_and_across_lines(secret in SECRET, before in "[a-z]{0,8}", after in "[a-z]{0,8}") {
        let text = format!("{before}{secret}{after}");
        for encoded in [STANDARD.encode(&text), URL_SAFE.encode(&text)] {
            let wrapped = Vec::from_iter(encoded.as_bytes().chunks(16).map(String::from_utf8_lossy)).join("\n");
            for form in [&encoded].into_iter().chain((secret.len() >= 8).then_some(&wrapped)) {
                let left = knowing(&secret).mask(form).replace("(sensitive)", "").replace(['\n', '='], "");
                prop_assert!(left.len() * 6 <= (before.len() + after.len()) * 8 + 16, "{form} leaves {left}");
            }
        }
    }

    #[test]
    fn secrets_that_overlap_get_one_mask(first in "[A-Z]{2,6}", shared in "[0-9]{2,6}", last in "[A-Z]{2,6}") {
        let mut secrets = knowing(&format!("{first}{shared}"));
        secrets.absorb(knowing(&format!("{shared}{last}")));
        prop_assert_eq!(secrets.mask(&format!("x {first}{shared}{last} y")), "x (sensitive) y");
    }

    #[test]
    fn any_text_can_be_searched_and_keeps_its_lines(
        pieces in prop::collection::vec(prop::sample::select(vec![
            "password", " = ", "=", ": ", "\"", "é", "\n", "\r\n", "${", "}", "{", "[", "]", "(", ")", "sensitive(", "local.a", "a",
            "locals {\n", "\n}\n", "<<E\n", "\nE\n", "\\", "://u:", "@", "hunter2", "\"hunter2\"", "#", ",",
        ]), 0..24),
        name in prop::sample::select(vec!["main.tf", "main.tf.json"]),
        start in 0..40usize,
    ) {
        let text = pieces.concat();
        let problem = Source::new(name, &text).span(start.min(text.len())..text.len()).problem("wrong");
        let masked = Secrets::written(tfcorner_hcl::secrets::of_text(name, &text)).mask_problems(Problems::from(problem));
        prop_assert_eq!(masked.0[0].at.as_ref().unwrap().source.text.matches('\n').count(), text.matches('\n').count());
        prop_assert!(masked.to_string().contains("wrong"));
    }
}
