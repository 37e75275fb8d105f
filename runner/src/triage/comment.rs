//! A comment for an issue: the releases affected, the configuration, the commands and the trimmed output.

use super::account::Account;
use super::script;
use crate::config::Role;
use crate::providers::Exported;
use crate::report::markdown::{escaped, fenced, within};
use crate::report::text::{clipped, harmless};
use crate::scenario::FILE_NAME;

/// GitHub refuses a comment of more than 65,536 characters. Outcomes and files may each take this many bytes.
const SECTION_LIMIT: usize = 25_000;
const LONGEST_FILE: usize = 8_000;

pub fn render(account: &Account) -> String {
    let mut page = format!("### tfcorner: {}\n\n", account.headline());
    let groups = account.comparison.groups.iter().enumerate();
    let outcomes = groups.map(|(index, group)| {
        let lines = fenced("text", &account.lines(group).join("\n"));
        format!("**{}**: {}\n\n{lines}\n", account.title(index), escaped(&account.engines(index)))
    });
    page += &section(outcomes);
    let changes = account.changes();
    if !changes.is_empty() {
        page += "The outcome changes at:\n\n";
        page.extend(changes.iter().map(|change| format!("- {}\n", escaped(&change.replace("->", "→")))));
        page += "\n";
    }
    page.extend(account.caveats(false).iter().map(|line| format!("{}.\n\n", escaped(line))));

    let recipe =
        script::Recipe::of(account.scenario, script::Reader::Person, &|name| account.redactor.is_secret_variable(name));
    let tree = &account.scenario.files.tree;
    let is_used = |path: &str| account.scenario.files.mention(path.rsplit('/').next().unwrap_or(path));
    let mut files: Vec<_> = tree.0.iter().filter(|(path, _)| Role::of(path).is_some() || is_used(path)).collect();
    let declares = script::providers_of(account.scenario, |provider| matches!(provider, Exported::Declared { .. }));
    files.extend(recipe.iter().flat_map(|recipe| &recipe.files.0));
    let file = |(path, file): (&String, &crate::config::File)| {
        // Any other file may be a key, a state or an image.
        let language = match Role::of(path) {
            Some(_) if path.ends_with(".json") => Some("json"),
            Some(_) => Some("hcl"),
            None => script::is_template(path).then_some("text"),
        };
        let text = language.and(file.text()).and_then(|text| account.redactor.file(path, &text));
        match language.zip(text) {
            Some((language, text)) => format!("{}\n\n{}\n", escaped(path), block(language, &text)),
            None => format!("{} is not shown.\n\n", escaped(path)),
        }
    };
    page += "#### Configuration\n\n";
    page += &section(files.into_iter().map(file));
    if let Some(source) = account.scenario.source.as_ref().filter(|_| !declares.is_empty() || recipe.is_err()) {
        // It has the providers' behaviour, or the only steps that there are.
        let text = account.redactor.file(FILE_NAME, &source.text);
        page.extend(text.map(|text| format!("{FILE_NAME}\n\n{}\n", block("hcl", &text))));
    }
    page += "#### Commands\n\n";
    let commands = match &recipe {
        Ok(recipe) => recipe.typed(),
        Err(_) => "tfcorner compare . -e ENGINE".to_owned(),
    };
    page += &block("shell", &account.redactor.text(&commands));
    let hosted = script::providers_of(account.scenario, script::is_ours);
    if recipe.is_ok() && !hosted.is_empty() {
        let names: Vec<_> = hosted.iter().map(|address| escaped(&address.to_string())).collect();
        page += &format!(
            "\ntfcorner played {}. `tfcorner export` writes a script that runs without it.\n",
            names.join(", ")
        );
    }
    page
}

fn block(language: &str, text: &str) -> String {
    fenced(language, &clipped(text, LONGEST_FILE).lines().map(harmless).collect::<Vec<_>>().join("\n"))
}

fn section(parts: impl Iterator<Item = String>) -> String {
    within(SECTION_LIMIT, parts, |count| {
        format!("{count} more did not fit; `tfcorner reduce` makes a case smaller.\n\n")
    })
}
