//! The grammar of selectors and of `-e`. Finding and fetching are tested through the binary.

use proptest::prelude::*;

use super::*;

fn fits(selector: &str, release: &str) -> bool {
    selector.parse::<Selector>().unwrap().fits(&release.parse().unwrap())
}

#[test]
fn a_selector_fits_the_releases_that_it_says() {
    for (selector, inside, outside) in [
        ("terraform", "terraform@1.3.9", "tofu@1.9.1"),
        ("terraform >= 1.7, < 1.10 || tofu", "terraform@1.9.8", "terraform@1.10.0"),
        ("terraform >= 1.7, < 1.10 || tofu", "tofu@1.11.5", "terraform@1.6.6"),
        ("terraform <= 1.9", "terraform@1.9.8", "terraform@1.10.0"),
        ("terraform > 1.9", "terraform@1.10.0", "terraform@1.9.8"),
        ("terraform 1.9", "terraform@1.9.8", "terraform@1.19.0"),
        ("terraform = 1.5.0", "terraform@1.5.0", "terraform@1.5.7"),
        ("terraform@1.5.7", "terraform@1.5.7", "terraform@1.5.6"),
        ("tofu!=1.9", "tofu@1.10.0", "tofu@1.9.1"),
        ("tofu ~> 1.9", "tofu@1.11.5", "tofu@2.0.0"),
        ("tofu ~> 1.9.1", "tofu@1.9.4", "tofu@1.10.0"),
        ("terraform >= 1.16", "terraform@1.16.0-alpha20260708", "terraform@1.15.9"),
        ("terraform < 1.16", "terraform@1.15.9", "terraform@1.16.0-dev"),
    ] {
        assert!(fits(selector, inside), "{selector} leaves out {inside}");
        assert!(!fits(selector, outside), "{selector} takes in {outside}");
    }
}

#[test]
fn a_wrong_selector_says_what_to_write() {
    for (selector, advice) in [
        ("terrafrom >= 1.7", "did you mean `terraform`?"),
        ("OpenTofu", "did you mean `tofu`?"),
        (">= 1.7", "starts with a product"),
        ("terraform ||", "starts with a product"),
        ("terraform, tofu", "join products with `||`"),
        ("terraform => 1.7", "unknown operator `=>`"),
        ("terraform >=", "a version is missing"),
        ("terraform >= 1.7 < 1.10", "with a comma"),
        ("terraform >= 1.16.0-rc1", "leave the suffix off"),
        ("terraform >= 1.10, < 1.9", "no version can fit"),
        ("terraform 1.5, 1.7", "no version can fit"),
    ] {
        let message = selector.parse::<Selector>().unwrap_err().message;
        assert!(message.contains(advice), "{selector}: {message}");
    }
}

#[test]
fn each_form_of_spec_picks_its_releases() {
    let published = ["1.4.7", "1.5.6", "1.5.7", "1.9.8", "1.10.0-rc1", "1.10.0", "1.10.3", "1.11.0-beta1"];
    for (spec, expected) in [
        ("terraform@latest", "1.10.3"),
        ("terraform@prerelease", "1.11.0-beta1"),
        ("terraform@1.5", "1.5.7"),
        ("terraform@1", "1.10.3"),
        ("terraform@>=1.5", "1.5.7 1.9.8 1.10.3"),
        ("terraform@>= 1.5, < 1.10.2", "1.5.7 1.9.8 1.10.0"),
    ] {
        let SpecKind::Published(product, wanted) = spec.parse::<Spec>().unwrap().kind else { panic!("{spec}") };
        let releases = published.map(|version| Release { product, version: version.parse().unwrap() });
        let admitted: Vec<_> = releases.into_iter().filter(|release| wanted.admits(&release.version)).collect();
        let picked: Vec<_> = wanted.pick(&admitted).iter().map(|release| release.version.to_string()).collect();
        assert_eq!(picked.join(" "), expected, "{spec}");
    }
}

#[test]
fn a_spec_is_a_path_a_product_or_a_release() {
    let form = |text: &str| text.parse::<Spec>().map(|spec| spec.kind).map_err(|error| error.message);
    assert_eq!(form("./builds/tofu@main"), Ok(SpecKind::File("./builds/tofu@main".into())));
    assert_eq!(form("tofu"), Ok(SpecKind::OnPath(Product::Tofu)));
    assert_eq!(form("tofu@v1.12.0-rc1"), Ok(SpecKind::Exact("tofu@1.12.0-rc1".parse().unwrap())));
    for (text, advice) in [("1.9.8", "`terraform@1.9.8`"), ("tofu@newest", "`latest`"), ("tofo@1.9", "`tofu`")] {
        assert!(form(text).unwrap_err().contains(advice), "{text}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_text_parses_and_prints_as_written_or_is_refused(text in "(terraform|tofu|é)?[ @<>=!~,|.v0-9é-]{0,24}") {
        prop_assert!(text.parse::<Selector>().map_or(true, |selector| selector.to_string() == text));
        prop_assert!(text.parse::<Spec>().map_or(true, |spec| spec.to_string() == text));
    }

    #[test]
    fn a_release_is_below_at_or_above_any_version(bound in "[12](\\.[0-3]){0,2}", version in "[0-3](\\.[0-3]){2}(-dev)?") {
        let holds = |operator: &str| fits(&format!("tofu {operator} {bound}"), &format!("tofu@{version}"));
        prop_assert_eq!(["<", "=", ">"].into_iter().filter(|operator| holds(operator)).count(), 1);
        prop_assert_eq!([holds("<="), holds(">="), holds("!=")], [!holds(">"), !holds("<"), !holds("=")]);
    }
}

#[test]
fn a_providers_version_is_read_as_terraform_reads_it() {
    let fits = |text, version: &str| Constraint::of_provider(text).unwrap().fits(&version.parse().unwrap());
    assert!(fits("3.5", "3.5.0") && !fits("3.5", "3.5.1") && !fits("3", "3.1.0"));
    assert!(fits("> 3.5", "3.5.1") && !fits("<= 3.5", "3.5.1") && fits("!= 3.5", "3.5.1"));
    assert!(fits("~> 3.5", "3.9.0") && !fits("~> 3.5", "4.0.0") && !fits("~> 3.5.0", "3.6.0"));
}
