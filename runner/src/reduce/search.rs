//! The search for a smaller scenario. It knows no engine: a callback says which candidates still show the outcome.

use std::collections::{HashSet, VecDeque};
use std::hash::{BuildHasher, RandomState};

use super::candidate::{Candidate, Cut, Edit};
use super::passes::Pass;

pub trait Oracle {
    type Stop;

    /// How many candidates it can try at once.
    fn width(&self) -> usize;
    /// Whether this file may be changed.
    fn may_cut(&self, path: &str) -> bool;
    /// Whether each candidate still shows the outcome.
    fn holds(&mut self, candidates: &[Candidate]) -> Result<Vec<bool>, Self::Stop>;
    /// Hears of each new best.
    fn improved(&mut self, best: &Candidate, pass: Pass) -> Result<(), Self::Stop>;
    /// Whether the values in this scenario reach something real, and so must stay as they are.
    fn must_keep_values(&self, candidate: &Candidate) -> bool;
}

/// Makes every pass in turn, until none of them finds anything more.
pub fn shrink<O: Oracle>(start: Candidate, oracle: &mut O) -> Result<Candidate, O::Stop> {
    let mut search = Search { best: start, oracle, hasher: RandomState::new(), failed: HashSet::new() };
    loop {
        let (before, mut next) = (search.best.size(), Some(Pass::Directories));
        while let Some(pass) = next {
            // Cuts that overlap wait for the next turn of their pass, which is cheaper than the next turn of all.
            while search.sweep(pass)? && matches!(pass, Pass::Inlining | Pass::Expressions | Pass::Layout) {}
            next = pass.after(&search.best);
        }
        if search.best.size() == before {
            return Ok(search.best);
        }
    }
}

struct Search<'a, O> {
    best: Candidate,
    oracle: &'a mut O,
    hasher: RandomState,
    /// The hashes of candidates that did not hold, and of simplifications that did not.
    failed: HashSet<u64>,
}

impl<O: Oracle> Search<'_, O> {
    /// Tries all of a pass's cuts at once, and halves each batch that fails. Says whether anything was gained.
    fn sweep(&mut self, pass: Pass) -> Result<bool, O::Stop> {
        let base = self.best.clone();
        let mut cuts = pass.cuts(&base, self.oracle.must_keep_values(&base));
        for cut in &mut cuts {
            cut.retain(|edit| !matches!(edit, Edit::Splice { path, .. } if !self.oracle.may_cut(path)));
        }
        cuts.retain(|cut| !cut.is_empty() && !self.failed.contains(&self.gist(&base, cut)));
        let size = if pass.is_choice() { 1 } else { cuts.len().max(1) };
        let mut open: VecDeque<&[Cut]> = cuts.chunks(size).collect();
        let mut made: Vec<&Cut> = Vec::new();
        while !open.is_empty() {
            let (mut batches, mut candidates) = (Vec::new(), Vec::new());
            while let Some(batch) = open.pop_front_if(|_| batches.len() < self.oracle.width()) {
                let candidate = base.with(made.iter().copied().chain(batch));
                if candidate.size() < self.best.size() && !self.failed.contains(&self.hash(&candidate, pass)) {
                    batches.push(batch);
                    candidates.push(candidate);
                } else if candidate != self.best {
                    open.extend(halves(batch));
                }
            }
            let verdicts = self.oracle.holds(&candidates)?;
            let mut held = Vec::new();
            for ((batch, candidate), holds) in batches.into_iter().zip(candidates).zip(verdicts) {
                if holds {
                    held.push((batch, candidate));
                    continue;
                }
                self.failed.insert(self.hash(&candidate, pass));
                if pass == Pass::Expressions {
                    self.failed.insert(self.gist(&base, &batch[0]));
                }
                open.extend(halves(batch));
            }
            // Two that hold apart may not hold together, so all but the smallest are tried again on top of it.
            held.sort_by_key(|(_, candidate)| std::cmp::Reverse(candidate.size()));
            if let Some((batch, candidate)) = held.pop() {
                made.extend(batch);
                self.best = candidate;
                self.oracle.improved(&self.best, pass)?;
            }
            for (batch, _) in held {
                open.push_front(batch);
            }
        }
        Ok(!made.is_empty())
    }

    /// Candidates that differ only in blanks are one, except to the pass that cuts blanks.
    fn hash(&self, candidate: &Candidate, pass: Pass) -> u64 {
        if matches!(pass, Pass::Layout | Pass::Lines) {
            return self.hasher.hash_one(candidate);
        }
        let words = |text: &str| text.split_whitespace().collect::<String>();
        let files: Vec<_> = candidate.0.iter().map(|(path, text)| (path, text.as_deref().map(words))).collect();
        self.hasher.hash_one(files)
    }

    /// What a cut does to its line, wherever that line has moved to.
    fn gist(&self, base: &Candidate, cut: &Cut) -> u64 {
        let [Edit::Splice { path, range, with }] = &cut[..] else { return 0 };
        let text = base.text(path).unwrap_or_default();
        let lead = text[..range.start].rsplit('\n').next();
        self.hasher.hash_one((path, lead, &text[range.clone()], with, text[range.end..].lines().next()))
    }
}

fn halves(batch: &[Cut]) -> impl Iterator<Item = &[Cut]> {
    batch.chunks(batch.len().div_ceil(2)).filter(move |half| half.len() < batch.len())
}

#[cfg(test)]
mod tests {
    use tfcorner_hcl::syntax::parse_file;

    use super::*;

    /// Holds while the files parse and `wanted` says so of all their text.
    struct Fake<F> {
        wanted: F,
        runs: usize,
    }

    impl<F: Fn(&str) -> bool> Oracle for Fake<F> {
        type Stop = ();

        fn width(&self) -> usize {
            2
        }

        fn may_cut(&self, _: &str) -> bool {
            true
        }

        fn holds(&mut self, candidates: &[Candidate]) -> Result<Vec<bool>, ()> {
            self.runs += candidates.len();
            let parses = |candidate: &Candidate| candidate.texts().all(|(path, text)| parse_file(path, text).is_some());
            Ok(candidates.iter().map(|candidate| parses(candidate) && (self.wanted)(&all_text(candidate))).collect())
        }

        fn improved(&mut self, _: &Candidate, _: Pass) -> Result<(), ()> {
            Ok(())
        }

        fn must_keep_values(&self, candidate: &Candidate) -> bool {
            all_text(candidate).contains("provisioner")
        }
    }

    fn all_text(candidate: &Candidate) -> String {
        candidate.texts().map(|(_, text)| text).collect()
    }

    fn shrunk(files: &[(&str, &str)], wanted: impl Fn(&str) -> bool) -> (String, usize) {
        let start = Candidate(files.iter().map(|(path, text)| ((*path).to_owned(), Some((*text).into()))).collect());
        let mut fake = Fake { wanted, runs: 0 };
        (all_text(&shrink(start, &mut fake).unwrap()), fake.runs)
    }

    #[test]
    fn a_thousand_blocks_take_few_runs() {
        let block =
            |i| format!("# note\noutput \"o{i}\" {{\n  value = [1, {}]\n}}\n", if i == 617 { "f(g(2))" } else { "3" });
        let (text, runs) =
            shrunk(&[("main.tf", &(0..1000).map(block).collect::<String>())], |text| text.contains("g(2)"));
        assert_eq!(text, "output \"o617\" {\n  value = g(2)\n}\n");
        assert!(runs < 90, "{runs}");
    }

    #[test]
    fn two_cuts_that_hold_only_apart_are_not_both_made() {
        let (text, _) = shrunk(&[("a.tfvars", "a = 1\nb = 2\n")], |text| text.contains('='));
        assert_eq!(text.lines().count(), 1);
    }

    #[test]
    fn json_loses_members_and_stays_json() {
        let (text, _) = shrunk(&[("a.tf.json", r#"{"a":{"b":[1,7,3],"c":2},"d":4}"#)], |text| text.contains('7'));
        assert_eq!(text, r#"{"a":{"b":[7]}}"#);
    }

    #[test]
    fn no_value_changes_while_a_provisioner_could_run() {
        let text = "locals {\n  dir = \"a/${1}\"\n}\nresource \"a\" \"b\" {\n  provisioner \"x\" {\n    command = \"rm ${local.dir}/b\"\n  }\n}\n";
        let more = format!("{text}output \"o\" {{\n  value = 1\n}}\n");
        let (kept, _) = shrunk(&[("main.tf", &more)], |text| text.contains("provisioner") && text.contains("dir ="));
        assert_eq!(kept, text);
    }
}
