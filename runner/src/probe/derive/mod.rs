//! Derives the cases of one block from its schema and what is written in it.

mod attribute;
mod block;
mod site_cases;
mod whole;

use tfcorner_proto::value::Marked;
use tfcorner_provider::Kind;

use self::site_cases::SiteCases;
use super::case::Case;
use super::guard::Guard;
use super::selection::Selection;
use super::site::Walk;
use super::target::Target;
use super::variant::Steps;

pub struct Derived {
    pub cases: Vec<Case>,
    /// The attributes that keep their values, each with its block's address.
    pub guarded: Vec<(String, Guard)>,
    /// All that a pattern could name.
    pub subjects: Vec<String>,
}

/// `index` is the target's position. `applied` is the object that it became, to borrow values from; it changes the values
/// of cases, and never which cases there are.
pub fn derive(
    index: usize,
    target: &Target,
    applied: Option<&Marked>,
    selection: &Selection,
    applies: bool,
) -> Derived {
    let address = target.address();
    let walk = Walk { block: &target.block, address: &address, type_name: target.type_name(), selection };
    let sites = walk.sites(&target.schema, &Vec::from_iter(target.configs.iter().rev()));
    let mut cases = whole::cases(index, target, &sites);
    let mut guarded = Vec::new();
    let mut subjects = vec![address.clone()];
    for site in &sites {
        let subject = format!("{address}.{}", site.dotted());
        let mut own = SiteCases::new(index, &target.block, site);
        if site.member.is_block {
            block::add(&mut own, &sites);
        } else {
            attribute::add(&mut own, applied);
        }
        cases.extend(own.cases);
        if let (Some(guard), true) = (site.guard, site.member.ty.is_some() && selection.takes(&subject)) {
            guarded.push((subject.clone(), guard));
        }
        subjects.push(subject);
    }

    let is_possible = |steps| steps == Steps::Create || (applies && target.kind == Kind::Resource);
    cases.retain(|case| case.variants.first().is_some_and(|variant| is_possible(variant.steps)));
    cases.retain(|case| case.derivation.is_groundwork() || selection.takes(&case.subject(&address)));
    let is_wanted = |case: &&Case| case.derivation.is_groundwork() || selection.takes_family(case.derivation.family());
    let wanted: Vec<_> = cases.iter().filter(is_wanted).cloned().collect();
    cases.retain(|case| is_wanted(&case) || wanted.iter().any(|other| case.is_control_of(other)));
    if !applies {
        for variant in cases.iter_mut().flat_map(|case| &mut case.variants) {
            variant.steps = Steps::Plan;
        }
    }
    Derived { cases, guarded, subjects }
}
