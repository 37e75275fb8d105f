//! Which names say that their value is a credential.

use std::ops::Range;

use regex::{Regex, regex};

/// A last word that ends in one of these names a credential, as in `PGPASSWORD`.
const ENDINGS: &str = "password passwords passwd passphrase secret secrets token apikey secretkey accesskey privatekey \
                       credential credentials bindpass";
const WHOLE_WORDS: &str = "pass pw pwd psk";
const KINDS_OF_KEY: &str = "access account api auth client encryption license master preshared private secret shared \
                            signing storage";
/// What may follow without changing what is named, as in `password_wo`.
const QUALIFIERS: &str = "admin b64 base base64 data dev hash new old openssh pem plain plaintext prod production \
                          staging string test text value wo";
/// The entries of a credential that describe it, as in `secret = { name = "db" }`.
const DESCRIBING: &str = "arn description file host id key kind length mode name namespace path port region type url \
                          user username version";

fn has(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

/// A piece that every credential's name has.
fn stems() -> &'static Regex {
    regex!(r"(?i-u)pass(?:[a-df-z0-9_-]|\b)|secret|token|[a-z_-]key|credential|pw|psk|conn(?:ection)?[_-]?str")
}

/// Where the words of a text are that name a credential. It is quick, since most words have no stem of one.
pub(super) fn credentials_in(text: &str) -> impl Iterator<Item = Range<usize>> {
    let (is_part, mut done) = (|c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-', 0);
    let words = std::iter::from_fn(move || {
        let stem = stems().find_at(text, done)?;
        let start = text[..stem.start()].trim_end_matches(is_part).len();
        done = text.len() - text[stem.start()..].trim_start_matches(is_part).len();
        Some(start..done)
    });
    words.filter(|word| is_credential(&text[word.clone()]))
}

/// In lower case, from `snake_case`, `kebab-case` and `camelCase` alike. Digits at the end of a word are dropped.
fn words(name: &str) -> Vec<String> {
    let words = regex!("[Bb](?:ase|ASE)?64|[A-Z]?[a-z]+|[A-Z]+").find_iter(name);
    words.map(|word| word.as_str().to_ascii_lowercase()).collect()
}

/// Whether the value under this name is a credential, and not something about one, as `token_ttl` is.
pub(super) fn is_credential(name: &str) -> bool {
    if !stems().is_match(name) {
        return false;
    }
    let words = words(name);
    let mut words: Vec<_> = words.iter().map(String::as_str).collect();
    if matches!(words[..], [.., "connection" | "conn", "string" | "str"]) {
        return true;
    }
    while words.pop_if(|last| has(QUALIFIERS, last)).is_some() {}
    // In `APIToken` the capitals run together, so the words are joined again.
    let joined = words.concat();
    match words[..] {
        [.., kind, "key" | "keys"] if has(KINDS_OF_KEY, kind) => true,
        [.., last] => has(WHOLE_WORDS, last) || ENDINGS.split(' ').any(|ending| joined.ends_with(ending)),
        [] => false,
    }
}

/// Whether an entry with this key describes the credential that it is in, and is not the secret itself.
pub(super) fn is_describing(key: &str) -> bool {
    words(key).last().is_some_and(|last| has(DESCRIBING, last))
}

#[cfg(test)]
mod tests {
    use super::is_credential;

    #[test]
    fn a_credential_is_told_from_a_fact_about_one() {
        let credentials = "password DB_PASSWORD PGPASSWORD adminPassword client-secret APIToken apiKey secret_key_base \
                           password_wo password2 TF_VAR_token private_key_pem connection_string db_pass";
        let others = "token_ttl password_length secret_name password_wo_version kms_key key public_key bypass \
                      max_tokens secret_id access_key_id value compass";
        assert_eq!(Vec::from_iter(credentials.split(' ').filter(|name| !is_credential(name))), [""; 0]);
        assert_eq!(Vec::from_iter(others.split(' ').filter(|name| is_credential(name))), [""; 0]);
    }
}
