//! The cases of a block as a whole.

use tfcorner_provider::declared::Member;

use crate::probe::case::{Case, Choice};
use crate::probe::derivation::Derivation::{self, *};
use crate::probe::item::Item;
use crate::probe::site::{Site, is_secret};
use crate::probe::target::Target;
use crate::probe::variant::{Steps, Variant};

/// By convention these live only in the state, so no import can recover them.
const STATE_ONLY: [&str; 4] = ["keepers", "triggers", "triggers_replace", "timeouts"];

pub fn cases(index: usize, target: &Target, sites: &[Site]) -> Vec<Case> {
    let case = |derivation: Derivation, steps, blocks: &[Item]| Case {
        target: index,
        attribute: String::new(),
        derivation,
        variants: blocks.iter().map(|block| Variant { block: block.clone(), steps }).collect(),
        choice: Choice::FirstAccepted,
        is_late: false,
    };
    let own = std::slice::from_ref(&target.block);
    let mut cases = vec![case(Base, Steps::Create, own), case(Destroy, Steps::Destroy, own)];
    if target.is_real {
        cases.push(case(Twin, Steps::Twin, own));
    }
    if target.instance.is_empty() {
        return cases;
    }
    cases.extend([case(Deleted, Steps::Deleted, own), case(Replace, Steps::Replace, own)]);

    let whole = STATE_ONLY.iter().fold(target.block.clone(), |block, name| block.with(&[], name, []));
    // An id of the user's may spell out values of their configuration.
    let smallest = if target.import_id.is_some() { vec![whole.clone()] } else { smallest(&whole, sites) };
    let by_id = Steps::Import { by_identity: false };
    if target.import_id.is_some() || target.schema.members.contains_key("id") {
        cases.push(case(Import, by_id, &smallest));
        if smallest[0] != whole {
            cases.push(case(ImportWhole, by_id, std::slice::from_ref(&whole)));
        }
        // An engine generates neither a secret, nor a key, nor the name of another provider configuration.
        let has_meta = ["count", "for_each", "provider"].iter().any(|key| target.block.get(key).is_some());
        let open: Vec<_> = smallest.iter().filter(|it| !has_secret_to_give(&target.schema, it)).cloned().collect();
        if !has_meta {
            cases.push(case(Generate, Steps::Generate, &open));
        }
    }
    if target.has_identity {
        cases.push(case(ImportByIdentity, Steps::Import { by_identity: true }, &smallest));
    }
    cases
}

/// The block with only what it must have; then with each one of its optional parts, since one of several may be
/// required; then whole. What has a guard stays, since its default may be another host or path.
fn smallest(whole: &Item, sites: &[Site]) -> Vec<Item> {
    let is_optional = |site: &&Site| {
        let Member { required, min_items, .. } = site.member;
        site.route.is_empty() && whole.get(site.name()).is_some() && !required && min_items == 0 && site.guard.is_none()
    };
    let optional: Vec<_> = sites.iter().filter(is_optional).map(Site::name).collect();
    let keeping = |kept: Option<&str>| {
        let dropped = optional.iter().filter(|name| Some(**name) != kept);
        dropped.fold(whole.clone(), |block, name| block.with(&[], name, []))
    };
    let mut blocks = vec![keeping(None)];
    blocks.extend(optional.iter().map(|name| keeping(Some(name))).chain([whole.clone()]));
    blocks.dedup();
    blocks
}

fn has_secret_to_give(schema: &Member, block: &Item) -> bool {
    schema.members.iter().filter(|(name, _)| block.get(name).is_some()).any(|(_, member)| is_secret(member))
}
