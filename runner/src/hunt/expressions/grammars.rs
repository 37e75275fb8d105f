//! Strings for the parameters that take only some. Any other string parameter gets ordinary ones.

use tfcorner_model::tree::{File, Tree};

pub type Grammar = &'static [&'static str];

const FORMATS: Grammar = &[
    "%s",
    "%d",
    "%v",
    "%q",
    "%t",
    "%#v",
    "%5s",
    "%-5s|",
    "%.2f",
    "%05d",
    "%x",
    "%e",
    "%g",
    "%b",
    "%+d",
    "%.1s",
    "%.0s",
    "a%s",
    "e%s",
    "a%%b%v",
    "%s%s",
    "%v-%v",
    "%[2]v%[1]v",
    "%[0]v",
    "%[18446744073709551615]v",
    "otter%",
    "%",
];
const DATE_FORMATS: Grammar =
    &["YYYY-MM-DD", "hh:mm:ssZ", "EEEE MMMM", "H AA", "'a''b'", "ZZZZZ", "YYY", "'otter", "'"];
const TIMES: Grammar = &[
    "2020-02-29T12:00:00Z",
    "0000-01-01T00:00:00+23:59",
    "9999-12-31T23:59:59.999-01:00",
    "2016-12-31T23:59:60Z",
    "2020-01-01T00:00:00+24:00",
    "2020-01-01",
    "otter",
];
const DURATIONS: Grammar = &["1h", "-1.5s", "0", "2562047h", "-2562047h", "1ns", "otter"];
const PREFIXES: Grammar = &[
    "10.0.0.0/8",
    "10.1.2.3/32",
    "0.0.0.0/0",
    "255.255.255.0/24",
    "010.0.0.0/8",
    "fd00::/56",
    "::/0",
    "::1/128",
    "::ffff:10.0.0.0/104",
    "10.0.0.1",
    "otter",
];
const PATTERNS: Grammar = &[
    "a",
    ".",
    "",
    "(.)",
    "(x)?(.*)",
    "(?P<a>.)(?P<b>x)?",
    "(?P<a>.)(?P<a>.)?",
    "(?P<a>.)(.)",
    "/./",
    "/(.)/",
    "//",
    "/",
    "(otter",
];
const CSV: Grammar =
    &["a,b\n1,2", "a", "a,a\n1,2", "a\n", "", "otter,otter", "\u{e9},e\u{301}\n1,2", "a\n\"otter", "\u{feff}a\n1"];
const JSON: Grammar = &[
    "1",
    "\"a\"",
    "null",
    "true",
    "[]",
    "{}",
    "[1,\"a\",null]",
    " {\"a\":[1]}",
    "{\"a\":1,\"a\":\"b\"}",
    "-0",
    "1e400",
    "{\"\u{e9}\":1,\"e\\u0301\":true}",
    "\"\\ud800\"",
    "[1] 2",
    "otter",
    "{\"otter\"}",
    "",
];
const YAML: Grammar = &[
    "a: 1",
    "- a\n- 1",
    "~",
    "",
    "---",
    "a: &x [1]\nb: *x",
    "&x [*x]",
    "*otter",
    "<<: {a: 1}\nb: 2",
    "<<: [{a: 1}]",
    "<<: ~",
    "<<: [1]",
    ".inf",
    ".nan",
    "-.inf",
    "0x_",
    "0o17",
    "1_000",
    "!!binary otter",
    "!!float a",
    "!!int .inf",
    "!otter a",
    "2001-12-14",
    "~: 1",
    "[1]: 2",
    "1: a\n\"1\": b",
    "a: 1\n---\nb: 2",
];
const BASE64: Grammar = &["YQ==", "", "/w==", "YQBiAA==", "ZcyB", "H4sIAAAAAAAAA0sEAEO+t+gBAAAA", "H4sI", "otter"];
const ENCODINGS: Grammar =
    &["UTF-8", "UTF-16LE", "UTF-16", "windows-1250", "ISO-2022-KR", "UTF-7", "US-ASCII", "otter"];
const NAMESPACES: Grammar = &["dns", "url", "6ba7b810-9dad-11d1-80b4-00c04fd430c8", "otter"];
const DIGITS: Grammar = &["10", "-7", "ff", "+1", "0x1", "1_0", "", "otter"];
/// None decodes to bytes that are not UTF-8: OpenTofu makes a string of those, and then the plan cannot be read.
const ESCAPED: Grammar = &["a%20b", "%", "%c3%a9", "a+b", "%otter"];
/// Each is in [`files`], or is nowhere.
const PATHS: Grammar =
    &["data/plain.txt", "data/value.tftpl", "data/loop.tftpl", "data", "data/bytes", "data/otter", ""];
const GLOBS: Grammar = &["*", "**", "*.{txt,tftpl}", "[otter", "{", ""];
pub const TEMPLATES: Grammar = &[
    "${a}",
    "x${a}",
    "${a}${b}",
    "%{ for v in a }${v}%{ endfor }",
    "%{ if a }1%{ endif }",
    "${a[b]}",
    "${null}",
    "${otter",
    "",
];
pub const TFVARS: Grammar =
    &["a = 1", "a = [null, {}]", "a = null", "", "a = otter", "a = 1\na = 2", "a = 1 / 0", "a {}"];

/// By the names that the engine lists.
pub fn of(function: &str, parameter: &str) -> Option<Grammar> {
    Some(match (function, parameter) {
        ("formatdate", "format") => DATE_FORMATS,
        (_, "format") => FORMATS,
        (_, "time" | "timestamp" | "timestamp_a" | "timestamp_b") => TIMES,
        (_, "duration") => DURATIONS,
        ("fileset", "pattern") => GLOBS,
        (_, "pattern") | ("replace", "substr") => PATTERNS,
        (_, "path") => PATHS,
        (_, "encoding") => ENCODINGS,
        (_, "namespace") => NAMESPACES,
        ("parseint", "number") => DIGITS,
        ("csvdecode", _) => CSV,
        ("jsondecode", _) => JSON,
        ("yamldecode", _) => YAML,
        ("urldecode", _) => ESCAPED,
        ("base64decode" | "base64gunzip" | "textdecodebase64" | "rsadecrypt", _) => BASE64,
        _ if function.starts_with("cidr") && (parameter.contains("prefix") || parameter.contains("ip")) => PREFIXES,
        _ => return None,
    })
}

/// What the functions that read files are given. `text` names those that are wanted.
pub fn files(text: &str) -> Tree {
    let all: [(&str, &[u8]); 4] = [
        ("data/plain.txt", b"plain"),
        ("data/value.tftpl", b"${a}"),
        ("data/loop.tftpl", b"%{ for v in a }${v}%{ endfor }"),
        ("data/bytes", b"\xff"),
    ];
    let wanted = all.into_iter().filter(|(path, _)| text.contains(path) || text.contains("\"data\""));
    wanted.map(|(path, bytes)| (path.to_owned(), File::new(bytes))).collect()
}
