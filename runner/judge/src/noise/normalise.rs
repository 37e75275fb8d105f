//! Takes out of an engine's text what differs from run to run, or between the two products by name alone.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Regex, regex};

const RULES: [(&str, &str); 9] = [
    (r"registry\.opentofu\.org", "registry.terraform.io"),
    (r"OpenTofu", "Terraform"),
    (r"(?-u:\b)tofu ([a-z-])", "terraform $1"),
    (r"Terraform v[0-9]+\.[0-9]+\.[0-9]+[0-9A-Za-z+-]*", "Terraform v<version>"),
    (r"[0-9]{4}-[0-9]{2}-[0-9]{2}[T ][0-9]{2}:[0-9]{2}:[0-9]{2}(?:\.[0-9]+)?(?:Z|[+-][0-9]{2}:[0-9]{2})?", "<time>"),
    (r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", "<uuid>"),
    (r"complete after [0-9hms]+", "complete after <duration>"),
    (r"(?m)^.*: Still [a-z]+\.\.\. \[.*elapsed\]\n", ""),
    (r"(?m)[ \t\r]+$", ""),
];

/// The text without what differs from run to run.
pub fn text(raw: &str) -> String {
    static COMPILED: LazyLock<Vec<Regex>> =
        LazyLock::new(|| RULES.iter().map(|(pattern, _)| Regex::new(pattern).expect("the pattern is valid")).collect());
    let mut text = raw.to_owned();
    for (pattern, (_, replacement)) in COMPILED.iter().zip(RULES) {
        if let Cow::Owned(replaced) = pattern.replace_all(&text, replacement) {
            text = replaced;
        }
    }
    text.trim_matches('\n').to_owned()
}

/// The text on one line.
pub fn unwrapped(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The first paragraph of a diagnostic's detail, on one line and without any stack trace. Advice comes after it.
pub fn first_paragraph(detail: &str) -> String {
    let detail = detail.trim_start().trim_start_matches("(source code not available)").trim_start();
    unwrapped(detail.split("\n\n").next().unwrap_or_default().split("\ngoroutine").next().unwrap_or_default())
}

/// The first sentence of that paragraph, with its full stop if it has one.
pub fn first_sentence(detail: &str) -> String {
    first_paragraph(detail).split_inclusive(". ").next().unwrap_or_default().trim_end().to_owned()
}

/// Like [`text`], and without positions, addresses and counts.
pub fn without_positions(raw: &str) -> String {
    let shifting = regex!(r"\S+:\d+,[\d,-]+|\S*/tfcorner-\S*|\b(?:0x[0-9a-f]+|\d+)\b");
    shifting.replace_all(&text(raw), "").into_owned()
}
