//! Lays out nested blocks of HCL.

/// A block around the lines of `body`.
pub fn block(header: &str, body: &str) -> String {
    if body.is_empty() {
        return format!("{header} {{}}\n");
    }
    let indented = |line: &str| if line.is_empty() { "\n".to_owned() } else { format!("  {line}\n") };
    format!("{header} {{\n{}}}\n", body.lines().map(indented).collect::<String>())
}

/// A line for each key and its expression, lined up as `terraform fmt` would.
pub fn keys<'a>(settings: impl IntoIterator<Item = (&'a str, String)>) -> String {
    let settings: Vec<_> = settings.into_iter().collect();
    let width = settings.iter().map(|(key, _)| key.len()).max().unwrap_or(0);
    settings.iter().map(|(key, value)| format!("{key:width$} = {value}\n")).collect()
}
