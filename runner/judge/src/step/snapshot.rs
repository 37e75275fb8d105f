//! Holds a step's text against its snapshot.

use std::time::Duration;

use tfcorner_model::check::SnapshotCheck;
use tfcorner_model::failure::{Failure, FailureKind};

use super::judge::{Judge, Snapshots};
use crate::noise::normalise;

impl Judge<'_> {
    pub(super) fn snapshot(&self) -> Option<Failure> {
        let SnapshotCheck { at, path, stored } = self.checks().snapshot.as_ref()?;
        let printed = self.seen.text.as_deref().unwrap_or_default();
        let text = self.secrets.for_snapshot(printed);
        if let Snapshots::Blessing(first) = self.snapshots {
            let first = first(path, &text);
            return (first != text).then(|| FailureKind::SnapshotUnsteady.at(at).between(first, text));
        }
        let name = path.rsplit('/').next().unwrap_or(path).to_owned();
        let snapshot = match stored {
            Ok(snapshot) => snapshot,
            Err(why) => return Some(FailureKind::SnapshotUnreadable(name, why.clone()).at(at)),
        };
        let Some((source, stored)) = snapshot.nearest(self.release) else {
            return Some(Failure { actual: Some(text), ..FailureKind::SnapshotMissing.at(at) });
        };
        // A stored snapshot may have less masked, and then holds the text to what it shows. Masking the snapshot to
        // compare it would let one secret pass for another.
        if stored == text || stored == normalise::text(&self.secrets.mask_marked(printed)) {
            return None;
        }
        let (stored, text) = (format!("{stored}\n"), format!("{text}\n"));
        let diff = similar::TextDiff::configure().timeout(Duration::from_secs(1)).diff_lines(&stored, &text);
        let diff = diff.unified_diff().header(&format!("snapshot of {source}"), &self.release.to_string()).to_string();
        Some(Failure { diff: Some(diff), ..FailureKind::SnapshotDiffers(name).at(at) })
    }
}
