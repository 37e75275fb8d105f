//! The cases of one type of nested block.

use tfcorner_provider::declared::Nesting;

use super::site_cases::SiteCases;
use crate::probe::case::Choice;
use crate::probe::derivation::Derivation::{self, *};
use crate::probe::item::{Form, Item};
use crate::probe::site::Site;
use crate::probe::values::{self, WORD};
use crate::probe::variant::{Steps, by_step, string, unknown};

/// `sites` are all of the top-level block's, among them those inside the first of these blocks.
pub fn add(cases: &mut SiteCases, sites: &[Site]) {
    let site = cases.site;
    let Site { member, written, .. } = site;
    let (once, never) = (Item::tuple([Item::text("1")]), Item::tuple([]));
    let mut push = |derivation: Derivation, steps, kept: &[Item], last: Option<Item>| {
        cases.add(derivation, steps, Choice::FirstAccepted, vec![kept.iter().cloned().chain(last).collect()]);
    };
    let is_free = site.guard.is_none();
    let plain = values::plain_block(site.name(), member);

    // A block that the user's own `dynamic` makes is left as it is.
    let made_up = if is_free && written.is_empty() { Some(plain.clone()) } else { None };
    let last = written.last().cloned().or(made_up).filter(|block| block.key != "dynamic");
    let others = &written[..written.len().saturating_sub(1)];
    if let Some(last) = &last {
        push(BlockCountUnknown, Steps::Create, others, Some(dynamic(last, unknown(&once))));
        push(BlockCountUnknownInUpdate, Steps::Update, others, Some(dynamic(last, by_step(&once, &unknown(&once)))));
    }
    if is_free {
        if !written.is_empty() && member.min_items == 0 {
            push(BlockAbsent, Steps::Create, &[], None);
        }
        if plain.items.is_empty() {
            push(BlockEmpty, Steps::Create, &[], Some(plain.clone()));
        }
        if let (Some(last), true) = (&last, others.len() >= member.min_items as usize) {
            push(BlockRemoved, Steps::Update, others, Some(dynamic(last, by_step(&once, &never))));
        }
    }

    let most = match (member.nesting, member.max_items) {
        (Nesting::Single | Nesting::Group, _) => 1,
        (_, 0) => usize::MAX,
        (_, most) => most as usize,
    };
    let first = written.first().filter(|block| block.key != "dynamic");
    if written.len() >= most {
        return;
    }
    let inside = |inner: &&Site| inner.path.len() == site.path.len() + 1 && inner.path.starts_with(&site.path);
    let inside: Vec<_> = sites.iter().filter(inside).filter(|it| !it.member.is_block && it.value.is_some()).collect();
    let extra = match first {
        Some(first) => Some(differing(first, &inside)),
        None if written.is_empty() => last,
        None => None,
    };
    if let Some(extra) = extra {
        if first.is_some() || !extra.items.is_empty() {
            push(BlockExtra, Steps::Create, written, Some(extra.clone()));
        }
        push(BlockAdded, Steps::Update, written, Some(dynamic(&extra, by_step(&never, &once))));
    }
    let attribute = inside.iter().find_map(|inner| inner.written.first());
    if let (Nesting::Set, Some(first), Some(attribute)) = (member.nesting, first, attribute) {
        let copy = first.with(&[], attribute.name(), [unknown(attribute).named(&attribute.key)]);
        push(BlocksMerge, Steps::Create, written, Some(copy));
    }
}

/// A copy with another label, and another value in the first attribute that may have one.
fn differing(block: &Item, inside: &[&Site]) -> Item {
    let changed = inside.iter().filter(|inner| inner.guard.is_none()).find_map(|inner| {
        let other = values::other(inner.name(), &inner.member, inner.written.first()?, inner.value.as_ref()?);
        Some(block.with(&[], inner.name(), [other.into_iter().next()?.named(inner.name())]))
    });
    let labels = block.labels().iter().map(|label| format!("{label}{WORD}")).collect();
    Item { form: Form::Block(labels), ..changed.unwrap_or_else(|| block.clone()) }
}

/// The block, as often as `for_each` has elements.
fn dynamic(block: &Item, for_each: Item) -> Item {
    let mut items = vec![for_each.named("for_each")];
    // The iterator would hide a name such as `data` or `local` from the block's own expressions.
    if block.spelt().contains(&format!("{}.", block.key)) {
        items.push(Item::text(WORD).named("iterator"));
    }
    if !block.labels().is_empty() {
        items.push(Item::tuple(block.labels().iter().map(|label| string("", label))).named("labels"));
    }
    items.push(Item::block("content", &[], block.items.clone()));
    Item::block("dynamic", &[&block.key], items)
}
