//! Plain files and a shell script that reproduce a case without the runner.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use shell_words::quote;
use tfcorner_hcl::config::{NeededFiles, needed_files};
use tfcorner_model::diagnostic::Phase;
use tfcorner_model::engine::Release;
use tfcorner_model::providers::{Origin, ProviderAddress, Real};
use tfcorner_model::scenario::{Scenario, Step, StepKind};
use tfcorner_model::tree::{File, Tree};
use tfcorner_provider::script::{DECLARATION_VARIABLE, PHASE_VARIABLE};

use crate::exit::Fatal;
use crate::recipe::{CLI, Exported, Reader, Recipe, Section, is_ours, providers, providers_of};
use crate::report::text::escape_controls;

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
trap 'rm -rf "$work"' EXIT
trap 'exit 130' INT TERM
"#;

/// Makes a directory with a published provider in it, as a mirror or a registry gives it to this CLI.
const INSTALL: &str = r#"install_provider() (
  mkdir -p "$1" && cd "$1" &&
    printf 'terraform {\n  required_providers {\n    p = { source = "%s", version = "%s" }\n  }\n}\n' "$2" "$3" >main.tf &&
    "$cli" init >&2 && ln -s "$PWD/$(find -L .terraform/providers -type f -name 'terraform-provider-*')" .
)
"#;

#[derive(Default)]
pub struct Export {
    pub files: Tree,
    /// Whether the script launches [`PROVIDER`].
    pub needs_provider: bool,
    /// How the script differs from a run.
    pub caveats: BTreeSet<&'static str>,
    /// What the scenario has and the export does not.
    pub left_out: Vec<String>,
}

/// What is not shared of a scenario, each as the end of a sentence that begins "Left out:".
pub fn left_out(scenario: &Scenario, needed: &NeededFiles) -> Vec<String> {
    const MOST_NAMES: usize = 20;
    let list = |paths: &[String]| {
        let mut names: Vec<_> = paths.iter().take(MOST_NAMES).map(|path| escape_controls(path).into_owned()).collect();
        if paths.len() > MOST_NAMES {
            names.push(format!("and {} more", paths.len() - MOST_NAMES));
        }
        names.join(", ")
    };
    let mut lines = Vec::new();
    let backends: Vec<_> =
        scenario.without_backend.iter().filter(|path| needed.files.contains(*path)).cloned().collect();
    if !backends.is_empty() {
        lines.push(format!("the backend in {}", list(&backends)));
    }
    if !needed.left_out.is_empty() {
        lines.push(format!("files that no step is known to read ({})", list(&needed.left_out)));
    }
    lines
}

impl Export {
    /// `release` is the one to suggest.
    pub fn of(scenario: &Scenario, release: Option<&Release>) -> Result<Self, Fatal> {
        let refusal = |why: String| Fatal::usage(format!("cannot export `{}`: {why}", scenario.name));
        let mut recipe = Recipe::of(scenario, Reader::Script, &|_| false).map_err(refusal)?;
        let mut export = Self { files: std::mem::take(&mut recipe.files), ..Self::default() };
        let (mut setup, mut steps) = (Setup::default(), String::new());
        let has_real = !providers_of(scenario, |provider| !is_ours(provider)).is_empty();
        for (number, section) in (1..).zip(&recipe.sections) {
            let Section { step, before, chain, after, variables } = section;
            steps += &format!("\n{}", comment(&format!("{} {}", step.kind.name(), step.name)));
            steps.extend(
                step.interrupt_during
                    .map(|rpc| comment(&format!("Press Ctrl-C while the provider is in {}.", rpc.name()))),
            );
            steps += &setup.enter(scenario, step, &mut export).map_err(refusal)?;
            let cli = if step.engine.is_some() { format!("\"$cli_{number}\"") } else { "\"$cli\"".to_owned() };
            let phased = |(phase, line): &(Phase, String)| match setup.has_phases {
                true => line.replace(CLI, &format!("env {PHASE_VARIABLE}={} {CLI}", phase.name())),
                false => line.clone(),
            };
            let chain = chain.iter().map(phased).collect::<Vec<_>>().join(" &&\n  ") + " || status=$?";
            let variables = variables.iter().map(|name| format!("-var-file={name}")).collect::<String>();
            let cleanup = has_real.then(|| format!("variables={variables}"));
            steps.extend(
                before.iter().chain(&cleanup).chain([&chain]).chain(after).map(|line| line.replace(CLI, &cli) + "\n"),
            );
        }
        let mut later = scenario.steps.iter().skip_while(|step| !step.kind.applies()).skip(1);
        if export.needs_provider && later.any(|step| matches!(step.kind, StepKind::Import(_) | StepKind::Query { .. }))
        {
            export.caveats.insert("an import or a query does not find the objects that earlier steps made");
        }
        if scenario.steps.iter().any(|step| matches!(step.kind, StepKind::Script(_))) {
            export.caveats.insert("the commands of `script` steps are not confined, and have your environment");
        }
        let mut text = opening(scenario, release, &export);
        text += COPY;
        if !setup.installs.is_empty() {
            text += &format!("{INSTALL}{}", setup.installs);
        }
        if has_real {
            text += "variables=\ntrap '\"$cli\" destroy -auto-approve $variables && rm -rf \"$work\" ||\n  \
                     { echo \"real objects may still exist; the state is in $PWD\" >&2; exit 1; }' EXIT\n";
        }
        text += &format!("status=0\nset -x\n{steps}exit \"$status\"\n");
        export.files.files.insert(SCRIPT.to_owned(), File::program(text));
        let needed = needed_files(scenario);
        export.left_out = left_out(scenario, &needed);
        let is_needed = |target: &str| needed.files.iter().any(|path| Path::new(path).starts_with(target));
        let links = scenario
            .tree
            .links
            .iter()
            .filter(|(link, target)| !scenario.tree.files.contains_key(*link) && is_needed(target));
        export.files.links.extend(links.map(|(link, target)| (link.clone(), target.clone())));
        for (path, file) in scenario.tree.files.iter().filter(|(path, _)| needed.files.contains(*path)) {
            if export.files.files.insert(path.clone(), file.clone()).is_some() {
                return Err(refusal(format!("it has a file `{path}`, and the script needs that name; rename it")));
            }
        }
        Ok(export)
    }
}

fn comment(text: &str) -> String {
    text.lines().map(|line| format!("# {}\n", escape_controls(line))).collect()
}

/// Up to where the script has found its programs.
fn opening(scenario: &Scenario, release: Option<&Release>, export: &Export) -> String {
    let program = release.map_or("terraform", |release| release.product.name());
    let mut text = format!("#!/bin/sh\n{}", comment(&scenario.description));
    text += &comment(&format!("Usage: ./{SCRIPT} [CLI]   (default: {program})"));
    text.extend(release.map(|release| comment(&format!("Made for {} {}.", release.product.title(), release.version))));
    text += &comment("It works on a copy, and exits with the code of the last command that failed.");
    text.extend(export.caveats.iter().map(|caveat| comment(&format!("Unlike in a run of the scenario, {caveat}."))));
    text += OPENING;
    text += &format!("cli=$(find_program \"${{1:-{program}}}\") || exit\n");
    for (number, engine) in
        (1..).zip(&scenario.steps).filter_map(|(number, step)| Some((number, step.engine.as_ref()?)))
    {
        let wanted = quote(&format!("set CLI_{number} to the binary of {engine}")).into_owned();
        text += &format!("[ -n \"${{CLI_{number}:-}}\" ] || {{ echo {wanted} >&2; exit 127; }}\n");
        text += &format!("cli_{number}=$(find_program \"$CLI_{number}\") || exit\n");
    }
    if export.needs_provider {
        text += &format!("CORNER=$(PATH=\"$here:$PATH\" find_program {PROVIDER}) || exit\nexport CORNER\n");
    }
    text
}

/// Hands providers to the engine as development overrides, which need neither `init` nor a lock file.
#[derive(Default)]
struct Setup {
    /// The directory of each form that a provider has had.
    dirs: BTreeMap<(ProviderAddress, String), String>,
    /// The overrides in force.
    overrides: String,
    /// The commands that fetch published providers.
    installs: String,
    has_phases: bool,
}

impl Setup {
    /// The commands that switch to a step's providers, if they are not those of the step before.
    fn enter(&mut self, scenario: &Scenario, step: &Step, export: &mut Export) -> Result<String, String> {
        let mut overrides = String::new();
        self.has_phases = false;
        for (address, provider) in providers(scenario, step) {
            let key = (address.clone(), format!("{provider:?}"));
            self.has_phases |= matches!(provider, Exported::Declared { .. });
            if !self.dirs.contains_key(&key) {
                let dir = format!("providers/{}-{}", self.dirs.len() + 1, address.name);
                self.install(&dir, &address, provider, step, export)?;
                self.dirs.insert(key.clone(), dir);
            }
            overrides.extend(
                address.in_full().iter().map(|name| format!("    \"{name}\" = \"$work/{}\"\n", self.dirs[&key])),
            );
        }
        if std::mem::replace(&mut self.overrides, overrides) == self.overrides {
            return Ok(String::new());
        }
        Ok(format!(
            "export TF_CLI_CONFIG_FILE=\"$work/providers/cli.tfrc\"\ncat >\"$TF_CLI_CONFIG_FILE\" <<END\n\
             provider_installation {{\n  dev_overrides {{\n{}  }}\n}}\nEND\n",
            self.overrides
        ))
    }

    fn install(
        &mut self,
        dir: &str,
        address: &ProviderAddress,
        provider: Exported,
        step: &Step,
        export: &mut Export,
    ) -> Result<(), String> {
        export.needs_provider |= is_ours(&provider);
        let program: Vec<u8> = match provider {
            Exported::Corner => "#!/bin/sh\nexec \"$CORNER\"\n".into(),
            Exported::Declared { json, caveats } => {
                export.caveats.extend(caveats);
                export.files.files.insert(format!("{dir}/declaration.json"), File::new(json));
                format!("#!/bin/sh\n{DECLARATION_VARIABLE}=\"$(dirname \"$0\")/declaration.json\" exec \"$CORNER\"\n")
                    .into()
            }
            Exported::Real(Real { origin: Origin::Binary(path), .. }) => {
                std::fs::read(&path).map_err(|error| format!("cannot read `{}`: {error}", path.display()))?
            }
            Exported::Real(Real { origin: Origin::UnderTest | Origin::Attached { .. }, .. }) => {
                return Err(format!("it needs a build of `{address}`; pass `--provider {address}=BINARY`"));
            }
            Exported::Real(Real { origin: Origin::Published { source, version }, .. }) => {
                let version = version.or_else(|| Some(step.config.surveys().next()?.constraint(address)));
                let version = version.filter(|version| !version.is_empty()).unwrap_or(">= 0".to_owned());
                self.installs += &format!("install_provider {dir} {} {} || exit\n", quote(&source), quote(&version));
                return Ok(());
            }
        };
        export.files.files.insert(format!("{dir}/terraform-provider-{}", address.name), File::program(program));
        Ok(())
    }
}
