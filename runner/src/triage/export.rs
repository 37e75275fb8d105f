//! Plain files and a shell script that reproduce a case without the runner.

use shell_words::quote;

use super::script::{CLI, Recipe, Section, hosted_providers};
use crate::config::{File, Tree};
use crate::engine::Release;
use crate::exit::Fatal;
use crate::report::text::harmless;
use crate::scenario::Scenario;

pub const SCRIPT: &str = "reproduce.sh";
pub const PROVIDER: &str = "terraform-provider-corner";

const OPENING: &str = r#"set -u
find_program() {
  found=$(command -v "$1") || { echo "cannot find $1" >&2; return 127; }
  case $found in /*) echo "$found" ;; *) echo "$PWD/$found" ;; esac
}
for name in $(env | sed -n 's/^\(TF_[A-Za-z0-9_]*\)=.*/\1/p'); do
  [ "$name" = TF_LOG ] || [ "$name" = TF_CLI_CONFIG_FILE ] || unset "$name"
done
export CHECKPOINT_DISABLE=1 TF_IN_AUTOMATION=1 TF_INPUT=0
here=$(CDPATH='' cd "$(dirname "$0")" && pwd)
"#;

const COPY: &str = r#"work=$(mktemp -d) && cp -R "$here/." "$work" && cd "$work" || exit
"#;

/// The files to hand over. `release` is the one to suggest.
pub fn files(scenario: &Scenario, release: Option<&Release>) -> Result<Tree, Fatal> {
    let refusal = |why: String| Fatal::usage(format!("cannot export `{}`: {why}", scenario.name));
    let mut recipe = Recipe::of(scenario, &|_| false).map_err(refusal)?;
    let mut added = std::mem::take(&mut recipe.files);
    added.0.insert(SCRIPT.to_owned(), File::program(script(scenario, &recipe, release)));
    let mut tree = scenario.files.tree.clone();
    tree.0.retain(|path, _| !path.starts_with("snapshots/"));
    for (path, file) in added.0 {
        if tree.0.insert(path.clone(), file).is_some() {
            return Err(refusal(format!("it has a file `{path}`, and the script needs that name; rename it")));
        }
    }
    Ok(tree)
}

fn comment(text: &str) -> String {
    text.lines().map(|line| format!("# {}\n", harmless(line))).collect()
}

fn script(scenario: &Scenario, recipe: &Recipe, release: Option<&Release>) -> String {
    let program = release.map_or("terraform", |release| release.product.name());
    let mut text = format!("#!/bin/sh\n{}", comment(&scenario.description));
    text += &comment(&format!("Usage: ./{SCRIPT} [CLI]   (default: {program})"));
    text.extend(release.map(|release| comment(&format!("Made for {} {}.", release.product.title(), release.version))));
    text += &comment("It works on a copy, and exits with the code of the last command that failed.");
    text += OPENING;
    text += &format!("cli=$(find_program \"${{1:-{program}}}\") || exit\n");
    for (number, Section { step, .. }) in (1..).zip(&recipe.sections) {
        if let Some(engine) = &step.engine {
            let wanted = quote(&format!("set CLI_{number} to the binary of {engine}")).into_owned();
            text += &format!("[ -n \"${{CLI_{number}:-}}\" ] || {{ echo {wanted} >&2; exit 127; }}\n");
            text += &format!("cli_{number}=$(find_program \"$CLI_{number}\") || exit\n");
        }
    }
    let hosted = hosted_providers(scenario);
    if !hosted.is_empty() {
        text += &format!("provider=$(PATH=\"$here:$PATH\" find_program {PROVIDER}) || exit\n");
    }
    text += COPY;
    text += "trap 'rm -rf \"$work\"' EXIT\ntrap 'exit 130' INT TERM\n";
    if !hosted.is_empty() {
        text += "export TF_CLI_CONFIG_FILE=\"$work/cli.tfrc\"\ncat >\"$TF_CLI_CONFIG_FILE\" <<END\n";
        text += "provider_installation {\n  dev_overrides { \"hashicorp/corner\" = \"$(dirname \"$provider\")\" }\n  direct {}\n}\nEND\n";
    }
    text += "status=0\nset -x\n";
    for (number, Section { step, before, chain, after }) in (1..).zip(&recipe.sections) {
        let cli = if step.engine.is_some() { format!("\"$cli_{number}\"") } else { "\"$cli\"".to_owned() };
        text += &format!("\n{}", comment(&format!("{} {}", step.kind.name(), step.name)));
        text.extend(step.interrupt_during.map(|rpc| comment(&format!("Press Ctrl-C while the provider is in {rpc}."))));
        let chain = chain.join(" &&\n  ") + " || status=$?";
        text.extend(before.iter().chain([&chain]).chain(after).map(|line| line.replace(CLI, &cli) + "\n"));
    }
    text + "exit \"$status\"\n"
}
