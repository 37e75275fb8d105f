//! Finds the blocks that need a permission.

use std::sync::Arc;

use regex::regex;
use tfcorner_model::permission::{Permission, Request};
use tfcorner_model::problem::Problem;
use tfcorner_model::source::Source;

use crate::syntax::Block;

/// The requests of one file, bar modules and providers, which depend on the rest of its directory.
pub(super) fn requests(node: &Block, found: &mut Vec<Request>) {
    for block in &node.blocks {
        let permission = match (node.kind.as_str(), block.kind.as_str(), block.label(0)) {
            ("resource" | "removed", "provisioner", label) if !label.is_empty() => Some(Permission::Provisioners),
            ("" | "check", "data", "terraform_remote_state") => Some(Permission::RemoteState),
            ("encryption", "key_provider", kind) if kind != "pbkdf2" => Some(Permission::KeyProviders),
            ("encryption", "method", "external") => Some(Permission::KeyProviders),
            _ => None,
        };
        found.extend(permission.map(|permission| Request::new(permission, &block.at)));
        requests(block, found);
    }
}

/// The requests of a file that we cannot parse.
///
/// Most such files are wrong, and the engine should be left to say so. But an engine reads a few that we do not, so
/// any word that could open a guarded block counts as one. A backend cannot be taken out of such a file, so it is refused.
pub(super) fn requests_of_unparsed(source: &Arc<Source>, why: &Problem) -> Result<Vec<Request>, Problem> {
    // An escape can spell any label, or any JSON key.
    let words = regex!(
        r"(?-u:\b)(provisioner|module|terraform_remote_state|encryption|backend|cloud|state_store)(?-u:\b)[ \t]*[.=]?|\\(?:u00|U000000)[5-7]"
    );
    let mut found = Vec::new();
    for word in words.find_iter(&source.text).filter(|word| !word.as_str().ends_with(['.', '='])) {
        let permission = match word.as_str().trim_end() {
            "provisioner" => Permission::Provisioners,
            "module" => Permission::RemoteModules,
            "terraform_remote_state" => Permission::RemoteState,
            "encryption" => Permission::KeyProviders,
            word => {
                let help =
                    format!("a file that tfcorner cannot parse is refused if it holds `{word}`; mend its syntax");
                return Err(why.clone().help(help));
            }
        };
        found.push(Request { permission, at: source.span(word.range()), unparsed: Some(why.clone()) });
    }
    Ok(found)
}
