//! Turns what was measured on each release into selectors, one list for each thing that was seen.

use tfcorner_model::engine::Release;

/// How far a selector reaches past the releases that were run.
#[derive(Clone, Copy)]
pub enum Reach {
    /// A release that was not run is held to the nearest older one of its product.
    ToNextMeasured,
    /// From the first release that showed it to the last.
    AsMeasured,
}

/// `measured` is in the order of its releases. One with `None` gets no selector, and ends that of its neighbour.
pub fn selectors<'a, T: PartialEq>(measured: &[(&Release, Option<&'a T>)], reach: Reach) -> Vec<(&'a T, Vec<String>)> {
    let stretches: Vec<_> = measured.chunk_by(|a, b| a.0.product == b.0.product && a.1 == b.1).collect();
    let mut groups: Vec<(&T, Vec<String>)> = Vec::new();
    for (at, stretch) in stretches.iter().enumerate() {
        let ((first, Some(seen)), (last, _)) = (stretch[0], stretch[stretch.len() - 1]) else { continue };
        let neighbour =
            |at: Option<usize>| Some(stretches.get(at?)?[0].0).filter(|other| other.product == first.product);
        let bound = |operator: &str, release: &Release| format!(" {operator} {}", plain_version(release));
        let bounds = match reach {
            Reach::ToNextMeasured => {
                let lower = neighbour(at.checked_sub(1)).map(|_| bound(">=", first));
                lower.into_iter().chain(neighbour(Some(at + 1)).map(|next| bound("<", next))).collect()
            }
            Reach::AsMeasured if first == last => vec![bound("=", first)],
            Reach::AsMeasured => vec![bound(">=", first), bound("<=", last)],
        };
        let selector = format!("{}{}", first.product, bounds.join(","));
        match groups.iter_mut().find(|(other, _)| *other == seen) {
            Some((_, selectors)) => selectors.push(selector),
            None => groups.push((seen, vec![selector])),
        }
    }
    groups
}

/// A selector cannot name a pre-release or a build.
pub fn plain_version(Release { version, .. }: &Release) -> semver::Version {
    semver::Version::new(version.major, version.minor, version.patch)
}
