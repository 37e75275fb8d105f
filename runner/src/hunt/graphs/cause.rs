//! Names the cause of a fault by what the shrunk history still needs.

use super::model::{Edit, History, Kind, Link, Via};
use super::oracles::Fault;

/// Something that a history needs, and that has code of its own in an engine.
struct Ingredient {
    words: &'static str,
    /// What a scenario with it has in its files.
    text: &'static str,
}

fn ingredient(edit: Edit) -> Option<Ingredient> {
    let (words, text) = match edit {
        Edit::Target { .. } => ("target", "target"),
        Edit::Destroy => ("destroy", "destroy"),
        Edit::RefreshOnly => ("refresh-only", "refresh-only"),
        Edit::Moved(_) => ("moved", "moved {"),
        Edit::Removed { .. } => ("removed", "removed {"),
        Edit::Import(_) => ("import", "import {"),
        Edit::Add(_, Kind::Provider) => ("provider", "provider \""),
        Edit::Add(_, Kind::Ephemeral) => ("ephemeral", "ephemeral \""),
        Edit::Add(_, Kind::Check) => ("check", "check \""),
        Edit::Add(_, Kind::Action) => ("action", "action \""),
        Edit::Retype(_) => ("new type", "moves_from"),
        _ => return None,
    };
    Some(Ingredient { words, text })
}

/// The text of a setting that tells no causes apart, since there are other ways to the same effect.
fn setting(edit: Edit) -> Option<&'static str> {
    match edit {
        Edit::CreateBeforeDestroy(_, true) => Some("create_before_destroy"),
        Edit::Link(_, _, Link { via: Via::Trigger, .. }) => Some("replace_triggered_by"),
        Edit::Drift(..) => Some("drift \""),
        _ => None,
    }
}

/// The words for the cause, and the texts that any scenario with it has.
pub fn cause(history: &History, fault: &Fault) -> (String, Vec<String>) {
    let mut ingredients: Vec<_> = history.entries.iter().filter_map(|entry| ingredient(entry.edit)).collect();
    ingredients.sort_by_key(|ingredient| ingredient.words);
    ingredients.dedup_by_key(|ingredient| ingredient.words);
    let words: Vec<_> = ingredients.iter().map(|ingredient| ingredient.words).collect();
    let cause = if words.is_empty() || fault.names_its_cause {
        fault.kind.clone()
    } else {
        format!("{}, with {}", fault.kind, words.join(", "))
    };
    let texts = ingredients.iter().map(|ingredient| ingredient.text);
    let texts = texts.chain(history.entries.iter().filter_map(|entry| setting(entry.edit)));
    (cause, texts.map(str::to_owned).collect())
}
