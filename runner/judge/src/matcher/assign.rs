//! Gives each pattern an element of its own, in any order.
//!
//! Taking the first element that fits is not enough: in `[anything(), "a"]` the first pattern must leave `"a"` alone. So
//! this is bipartite matching by augmenting paths. To keep large sets linear, elements are first indexed by the literal
//! parts of the patterns.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use tfcorner_model::pattern::Pattern;
use tfcorner_proto::value::Value;

/// Keys that lead from an element to one of its parts.
type Keys<'p> = Vec<&'p str>;

/// `fits(pattern, index)` judges one pair. `indexed` says that literals fit only what is equal to them.
pub(super) fn assign(
    patterns: &[Pattern],
    elements: &[Value],
    indexed: bool,
    fits: &mut dyn FnMut(&Pattern, usize) -> bool,
) -> bool {
    let mut indexes = HashMap::new();
    let mut search =
        Search { patterns, fits, owners: vec![None; elements.len()], candidates: Vec::new(), pools: Vec::new() };
    for pattern in patterns {
        let mut literals = Vec::new();
        if indexed {
            literal_parts(pattern, &mut Vec::new(), &mut literals);
        }
        let (places, digests): (Vec<_>, Vec<_>) = literals.into_iter().unzip();
        let index = indexes.entry(places).or_insert_with_key(|places| search.index(elements, places));
        search.candidates.push([Some(digests), None].iter().filter_map(|key| index.get(key).copied()).collect());
    }
    (0..patterns.len()).all(|pattern| search.place(pattern, &mut HashSet::new()))
}

/// Elements that the same patterns might fit.
#[derive(Default)]
struct Pool {
    elements: Vec<usize>,
    /// All before this position have an owner, and an element that has one always keeps one.
    taken: usize,
}

struct Search<'a> {
    patterns: &'a [Pattern],
    fits: &'a mut dyn FnMut(&Pattern, usize) -> bool,
    /// For each element, the pattern that has it.
    owners: Vec<Option<usize>>,
    /// For each pattern, its pools.
    candidates: Vec<Vec<usize>>,
    pools: Vec<Pool>,
}

impl Search<'_> {
    /// Pools the elements by their digests at `places`. Those that have none there might fit any pattern.
    fn index(&mut self, elements: &[Value], places: &[Keys]) -> HashMap<Option<Vec<u64>>, usize> {
        let mut index = HashMap::new();
        for (position, element) in elements.iter().enumerate() {
            let at = |keys: &Keys| keys.iter().try_fold(element, |value, key| value.entries()?.get(*key));
            let digests = places.iter().map(|keys| digest(&Pattern::from(at(keys)?))).collect();
            let pool = *index.entry(digests).or_insert_with(|| {
                self.pools.push(Pool::default());
                self.pools.len() - 1
            });
            self.pools[pool].elements.push(position);
        }
        index
    }

    /// Finds `pattern` a free element, or else one whose owner can be given another.
    fn place(&mut self, pattern: usize, visited: &mut HashSet<usize>) -> bool {
        for evict in [false, true] {
            for pool in self.candidates[pattern].clone() {
                let Pool { elements, taken } = &mut self.pools[pool];
                while elements.get(*taken).is_some_and(|element| self.owners[*element].is_some()) {
                    *taken += 1;
                }
                for position in if evict { 0 } else { *taken }..elements.len() {
                    let element = self.pools[pool].elements[position];
                    let owner = self.owners[element];
                    if owner.is_some() == evict
                        && !visited.contains(&element)
                        && (self.fits)(&self.patterns[pattern], element)
                        && visited.insert(element)
                        && owner.is_none_or(|owner| self.place(owner, visited))
                    {
                        self.owners[element] = Some(pattern);
                        return true;
                    }
                }
            }
        }
        false
    }
}

fn literal_parts<'p>(pattern: &'p Pattern, keys: &mut Keys<'p>, found: &mut Vec<(Keys<'p>, u64)>) {
    if let Pattern::Mapping(entries) | Pattern::IncludingEntries(entries) = pattern {
        for (key, inner) in entries {
            keys.push(key);
            literal_parts(inner, keys, found);
            keys.pop();
        }
    } else if let Some(digest) = digest(pattern) {
        found.push((keys.clone(), digest));
    }
}

/// Equal for equal literals. Order does not count, since a sequence may be a set. `None` if there is a matcher.
fn digest(pattern: &Pattern) -> Option<u64> {
    fn hash(item: impl Hash) -> u64 {
        BuildHasherDefault::<DefaultHasher>::default().hash_one(item)
    }
    match pattern {
        Pattern::Exact(_) => Some(hash(pattern.to_string())),
        Pattern::Sequence(all) => {
            all.iter().try_fold(0, |sum: u64, inner| Some(sum.wrapping_add(digest(inner)?))).map(hash)
        }
        Pattern::Mapping(all) => {
            all.iter().map(|(key, inner)| Some((key, digest(inner)?))).collect::<Option<BTreeMap<_, _>>>().map(hash)
        }
        _ => None,
    }
}
