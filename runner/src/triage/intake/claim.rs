//! What a report says happened: on which release, after which command, with which error. It becomes `scenario.hcl`.

use std::collections::BTreeMap;

use regex::regex;
use tfcorner_exec::observe::prose;
use tfcorner_model::engine::{Product, Release};
use tfcorner_proto::value::Value;

use super::snippets::{Report, Section};
use crate::compare::{Panic, RECOVERED};

const MOST_ERRORS: usize = 5;

#[derive(Debug, PartialEq)]
pub enum Symptom {
    Crash(String),
    FunctionPanic,
    Errors(Vec<String>),
}

pub struct Claim {
    pub title: Option<String>,
    pub release: Option<Release>,
    pub symptom: Option<Symptom>,
    /// The subcommands that the reporter ran, bar `init`.
    commands: Vec<String>,
    /// What they gave with `-var` or in the environment.
    pub variables: BTreeMap<String, String>,
}

impl Claim {
    pub fn of(report: &Report) -> Self {
        let command = regex!(r"\b(?:terraform|tofu|tf) (validate|plan|apply|destroy|test)\b");
        let variable = regex!(
            r#"(?:-var[ =]|TF_VAR_)(?:'(\w+)=([^']*)'|"(\w+)=([^"]*)"|(\w+)=(?:'([^']*)'|"([^"]*)"|([^\s`]*)))"#
        );
        let lines = |wanted: &dyn Fn(Section) -> bool| -> String {
            report.lines.iter().filter(|(section, _)| wanted(*section)).flat_map(|(_, line)| [line, "\n"]).collect()
        };
        let (all, told) = (lines(&|_| true), lines(&|section| section != Section::Aside));
        let steps = Some(lines(&|section| section == Section::Steps)).filter(|steps| command.is_match(steps));
        let mut variables = BTreeMap::new();
        for found in variable.captures_iter(&told) {
            let mut parts = found.iter().skip(1).flatten().map(|part| part.as_str().to_owned());
            variables.entry(parts.next().unwrap_or_default()).or_insert(parts.next().unwrap_or_default());
        }
        Self {
            title: report.title.clone(),
            release: release(&lines(&|section| section == Section::Version), &all),
            symptom: symptom(&lines(&|section| section == Section::Output)).or_else(|| symptom(&told)),
            commands: command.captures_iter(&steps.unwrap_or_default()).map(|found| found[1].to_owned()).collect(),
            variables,
        }
    }

    /// `variables` are those to give, as they must be written.
    pub fn scenario(&self, root: &str, variables: &[(&str, String)], has_tests: bool) -> String {
        let quoted = |text: &str| Value::from(text).to_string();
        let mut text = format!("description = {}\n", quoted(self.title.as_deref().unwrap_or("A bug report.")));
        if !variables.is_empty() {
            let entries: String = variables.iter().map(|(name, value)| format!("  {name} = {value}\n")).collect();
            text += &format!("\nvariables = {{\n{entries}}}\n");
        }
        let ran = |command: &str| self.commands.iter().any(|own| own == command);
        let steps: &[&str] = match self.commands.last().map(String::as_str) {
            _ if has_tests => &["command \"test\" {\n  args = [\"test\"]\n"],
            Some("destroy") => &["apply \"create\" {\n", "destroy \"reported\" {\n"],
            _ if ran("validate") && !ran("plan") && !ran("apply") => &["validate \"reported\" {\n"],
            _ => &["apply \"reported\" {\n"],
        };
        for (index, opening) in steps.iter().enumerate() {
            let mut step = (*opening).to_owned();
            step.extend((index == 0 && !root.is_empty()).then(|| format!("  config = {}\n", quoted(root))));
            if index + 1 == steps.len() {
                let gap = if step.lines().count() > 1 { "\n" } else { "" };
                step += &format!("{gap}{}", self.known_bug());
            }
            text += &format!("\n{step}}}\n").replace("{\n}", "{}");
        }
        text
    }

    fn known_bug(&self) -> String {
        let checks: String = match &self.symptom {
            Some(Symptom::Crash(line)) => format!("    crash {{ message = {} }}\n", containing(line)),
            Some(Symptom::FunctionPanic) => format!("    error {{ detail = {} }}\n", containing(RECOVERED)),
            Some(Symptom::Errors(all)) => {
                all.iter().map(|one| format!("    error {{ summary = {} }}\n", containing(one))).collect()
            }
            None => {
                let on = self.release.iter().map(|release| format!(" on {release}"));
                return format!("  # Reported{}. The report quotes no error.\n", on.collect::<String>());
            }
        };
        let selector = self.release.iter().map(|Release { product, version }| {
            format!(" \"{product} = {}.{}.{}\"", version.major, version.minor, version.patch)
        });
        format!("  known_bug{} {{\n{checks}  }}\n", selector.collect::<String>())
    }
}

/// Leaves out what would not be the same in another run.
fn containing(text: &str) -> String {
    format!(
        "containing({})",
        Value::from(regex!(r"0x[0-9a-f]+").split(text).max_by_key(|part| part.len()).unwrap_or(text).trim())
    )
}

fn release(section: &str, all: &str) -> Option<Release> {
    const VERSION: &str = r"v?([01]\.\d+\.\d+(?:-(?:alpha|beta|rc|dev)[\w.]*\w?)?)";
    let with_product =
        composed!(r"(?i)(?:^|[^/\w-])(terraform|opentofu|tofu)(?: (?:cli|core))?(?:[ _]version)?[ :=*`\x22]+{VERSION}");
    let alone = composed!(r"(?m)^[^+\n]*?\b{VERSION}");
    let product = |words: &str| if words.to_lowercase().contains("tofu") { Product::Tofu } else { Product::Terraform };
    let named = |text| {
        let found = with_product.captures(text)?;
        Some(Release { product: product(&found[1]), version: found[2].trim_end_matches('.').parse().ok()? })
    };
    let bare = || Some(Release { product: product(section), version: alone.captures(section)?[1].parse().ok()? });
    named(section).or_else(bare).or_else(|| named(all))
}

fn symptom(text: &str) -> Option<Symptom> {
    let margin = regex!(r"(?m)^(?:\d{4}-\d\d-\d\dT\S+ )?[ \t>│|╷╵`]*|[ \t`]+$");
    let text = margin.replace_all(text, "");
    if Panic::recovered(&text).is_some() {
        return Some(Symptom::FunctionPanic);
    }
    let trace = prose::panic(&text).filter(|trace| trace.contains("goroutine ") || trace.starts_with("panic: "));
    if let Some(trace) = trace.or_else(|| Some(regex!(r"(?:^|\s)(panic: .+)").captures(&text)?.get(1)?.as_str())) {
        return Some(Symptom::Crash(Panic::of(trace).line));
    }
    let mut errors: Vec<String> = Vec::new();
    for found in regex!(r"(?m)^Error: (.+)").captures_iter(&text) {
        if errors.len() < MOST_ERRORS && !errors.iter().any(|error| *error == found[1]) {
            errors.push(found[1].to_owned());
        }
    }
    (!errors.is_empty()).then_some(Symptom::Errors(errors))
}
