//! Guesses at what a misspelt name was meant to be.

/// The candidate closest to `name`, if one is close enough to be a likely slip.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let name = name.to_lowercase();
    let tolerance = (name.len() / 3).clamp(1, 3);
    candidates
        .into_iter()
        .filter(|candidate| candidate.len().abs_diff(name.len()) <= tolerance)
        .map(|candidate| (strsim::osa_distance(&name, &candidate.to_lowercase()), candidate))
        .filter(|(distance, _)| *distance <= tolerance)
        .min()
        .map(|(_, candidate)| candidate)
}

/// What to do about an unknown `name`: the nearest candidate, or else the choices.
pub fn advice<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    const SHOWN: usize = 24;
    let mut candidates: Vec<_> = candidates.into_iter().collect();
    candidates.sort_unstable();
    candidates.dedup();
    if let Some(near) = nearest(name, candidates.iter().copied()) {
        return format!("did you mean `{near}`?");
    }
    match candidates.len() {
        0 => "there are none here".to_owned(),
        1..=SHOWN => format!("the choices are `{}`", candidates.join("`, `")),
        _ => format!("the choices include `{}`", candidates[..SHOWN].join("`, `")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slip_gets_its_name_and_a_stranger_gets_the_list() {
        assert_eq!(advice("aplly", ["plan", "apply"]), "did you mean `apply`?");
        assert_eq!(advice("zebra", ["plan", "apply"]), "the choices are `apply`, `plan`");
    }
}
