//! Shares the cases of a run among machines.

use std::str::FromStr;

use sha2::{Digest, Sha256};
use tfcorner_exec::Case;
use tfcorner_model::results::Shard;

/// The `I/N` of `--shard`.
#[derive(Clone, Copy, Debug)]
pub struct Share {
    index: usize,
    count: usize,
}

impl FromStr for Share {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers = text.split_once('/').and_then(|(index, count)| index.parse().ok().zip(count.parse().ok()));
        let share = numbers.map(|(index, count)| Self { index, count });
        share
            .filter(|share| (1..=share.count).contains(&share.index))
            .ok_or("write `I/N` with I from 1 to N, such as `2/4`")
    }
}

impl Share {
    /// Deals the cases out in turn, by name, so the shards differ by one case at most and each scenario's cost is
    /// spread over all. The deal does not depend on the order in which paths or engines were given.
    pub fn take<'a>(self, mut cases: Vec<Case<'a>>) -> (Vec<Case<'a>>, Shard) {
        cases.sort_by_key(|case| (&case.scenario.name, case.protocol.number(), &case.engine.release));
        let digest =
            cases.iter().fold(Sha256::new(), |digest, case| digest.chain_update(case.label() + "\n")).finalize();
        let shard = Shard { index: self.index, count: self.count, suite: hex::encode(&digest[..8]) };
        (cases.into_iter().skip(self.index - 1).step_by(self.count).collect(), shard)
    }
}
