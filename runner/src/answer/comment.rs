//! A comment for an issue: the releases affected, the configuration, the commands and the trimmed output.

use tfcorner_hcl::config::needed_files;
use tfcorner_model::role::{Role, is_template};
use tfcorner_model::scenario::{FILE_NAME, Scenario};
use tfcorner_model::tree::File;

use super::summary::Summary;
use crate::export::left_out;
use crate::recipe;
use crate::recipe::Exported;
use crate::redact::Redactor;
use crate::report::markdown::{escaped, fenced, within};
use crate::report::text::{clipped, escape_controls};

/// GitHub refuses a comment of more than 65,536 characters. Outcomes and files may each take this many bytes.
const SECTION_LIMIT: usize = 25_000;
const LONGEST_FILE: usize = 8_000;

pub fn render(summary: &Summary) -> String {
    let verdict = summary.masked_verdict();
    let mut page = verdict.markdown_opening(&summary.headline());
    let groups = summary.comparison.groups.iter().enumerate();
    let outcomes = groups.map(|(index, group)| {
        let lines = fenced("text", &summary.lines(group).join("\n"));
        format!("**{}**: {}\n\n{lines}\n", summary.title(index), escaped(&summary.engines(index)))
    });
    page += &section(outcomes);
    let changes = summary.changes();
    if !changes.is_empty() {
        page += "The outcome changes at:\n\n";
        page.extend(changes.iter().map(|change| format!("- {}\n", escaped(&change.replace("->", "→")))));
        page += "\n";
    }
    page.extend(summary.caveats(false).iter().map(|line| format!("{}.\n\n", escaped(line))));
    page += &verdict.markdown_closing();
    page + &reproduction(summary.scenario, summary.redactor)
}

/// The files and the commands.
pub fn reproduction(scenario: &Scenario, redactor: &Redactor) -> String {
    let recipe = recipe::Recipe::of(scenario, recipe::Reader::Person, &|name| redactor.is_secret_variable(name));
    let tree = &scenario.tree;
    let needed = needed_files(scenario);
    let mut files: Vec<_> = tree.files.iter().filter(|(path, _)| needed.files.contains(*path)).collect();
    let declares = recipe::providers_of(scenario, |provider| matches!(provider, Exported::Declared { .. }));
    files.extend(recipe.iter().flat_map(|recipe| &recipe.files.files));
    let file = |(path, file): (&String, &File)| {
        // Any other file may be a key, a state or an image.
        let language = match Role::of(path) {
            Some(_) if path.ends_with(".json") => Some("json"),
            Some(_) => Some("hcl"),
            None => is_template(path).then_some("text"),
        };
        let text = language.and(file.text()).and_then(|text| redactor.file(path, &text));
        match language.zip(text) {
            Some((language, text)) => format!("{}\n\n{}\n", escaped(path), block(language, &text)),
            None => format!("{} is not shown.\n\n", escaped(path)),
        }
    };
    let mut page = "#### Configuration\n\n".to_owned();
    page += &section(files.into_iter().map(file));
    page.extend(left_out(scenario, &needed).iter().map(|line| format!("Left out: {}.\n\n", escaped(line))));
    if let Some(source) = &scenario.source
        && (!declares.is_empty() || recipe.is_err())
    {
        // It has the providers' behaviour, or the only steps that there are.
        let text = redactor.file(FILE_NAME, &source.text);
        page.extend(text.map(|text| format!("{FILE_NAME}\n\n{}\n", block("hcl", &text))));
    }
    page += "#### Commands\n\n";
    let commands = match &recipe {
        Ok(recipe) => recipe.typed(),
        Err(_) => "tfcorner compare . -e ENGINE".to_owned(),
    };
    page += &block("shell", &redactor.text(&commands));
    let hosted = recipe::providers_of(scenario, recipe::is_ours);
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
    fenced(language, &clipped(text, LONGEST_FILE).lines().map(escape_controls).collect::<Vec<_>>().join("\n"))
}

fn section(parts: impl Iterator<Item = String>) -> String {
    within(SECTION_LIMIT, parts, |count| {
        format!("{count} more did not fit; `tfcorner reduce` makes a case smaller.\n\n")
    })
}
