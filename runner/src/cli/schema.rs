//! `tfcorner schema`: writes a stand-in's schema file from a real provider, which it never configures.

use std::convert::Infallible;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tfcorner_exec::Context;
use tfcorner_exec::providers::{provider_binary, schemas_of};
use tfcorner_hcl::config::ParsedFiles;
use tfcorner_hcl::providers::Words;
use tfcorner_hcl::scenario::Draft;
use tfcorner_model::engine::Spec;
use tfcorner_model::problem::Problems;
use tfcorner_model::providers::{Origin, ProviderAddress};
use tfcorner_model::scenario::Place;

use super::options::SourceArgs;
use crate::exit::{Exit, Fatal};
use crate::program::print;
use crate::report::Destination;
use crate::report::text::counted;

const EXAMPLES: &str = "\
Examples:
  tfcorner schema hashicorp/aws                     for the configuration here, at a version that it accepts
  tfcorner schema hashicorp/aws bug --version 6.46.0
  tfcorner schema acme/widget --binary ./terraform-provider-widget --all --out widget.json";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The provider, as NAMESPACE/NAME
    provider: String,
    /// The scenario or configuration whose types are kept
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// Ask this build of the provider, and install nothing
    #[arg(long, value_name = "FILE", conflicts_with = "version")]
    binary: Option<PathBuf>,
    /// The version to install [default: one that the configuration accepts]
    #[arg(long)]
    version: Option<String>,
    /// Keep every type
    #[arg(long)]
    all: bool,
    /// Where to write, over any file that is there [default: DIR/NAME.schema.json, if there is none]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// The engine that installs the provider
    #[arg(short, long)]
    engine: Option<Spec>,
    #[command(flatten)]
    source: SourceArgs,
}

pub fn run(args: Args, context: &Context) -> Result<Exit, Fatal> {
    let address: ProviderAddress = args.provider.parse().map_err(Fatal::usage)?;
    let out = args.out.clone().unwrap_or_else(|| args.dir.join(format!("{}.schema.json", address.name)));
    if args.out.is_none() && out.symlink_metadata().is_ok() {
        return Err(Fatal::usage(format!("`{0}` exists; to replace it, pass `--out {0}`", out.display())));
    }
    // Only read as text, since its `stand_in` may be the file that is yet to be written.
    let shown = args.dir.display().to_string();
    let place = Arc::new(Place { name: shown.clone(), dir: args.dir.clone(), shown, bundled: false });
    let draft = (!args.all).then(|| Draft::read(&place)).transpose().map_err(Problems::from)?;

    let binary = match &args.binary {
        Some(path) => std::path::absolute(path)?,
        None => args.install(&address, draft.as_ref(), context)?,
    };
    let words = draft.map(|draft| Words::of_scenario(&draft.tree, draft.source.as_deref()));
    let wanted = |name: &str| words.as_ref().is_none_or(|words| words.has(name));
    let Ok(kept) =
        schemas_of(&binary, &context.cancellation)?.select(&wanted, |schema| Ok::<_, Infallible>(schema.clone()));
    let count: usize = kept.kinds().iter().map(|(_, types)| types.len()).sum();
    if count == 0 && kept.functions.is_empty() && !args.all {
        let dir = args.dir.display();
        return Err(Fatal::usage(format!(
            "nothing in `{dir}` uses a type of `{address}`; name its directory, or pass `--all`"
        )));
    }
    Destination(&out).write_schema(&kept.to_file(&address.in_full()[0]))?;
    let name = out.strip_prefix(&args.dir).map_or(std::path::absolute(&out)?, Path::to_owned);
    let name = tfcorner_proto::value::Value::from(name.display().to_string());
    let types = counted(count, "type");
    print(&format!(
        "wrote {types} to `{}`; in scenario.hcl:\n\nprovider \"{address}\" {{ stand_in = {name} }}\n",
        out.display()
    ))
}

impl Args {
    fn install(&self, address: &ProviderAddress, draft: Option<&Draft>, context: &Context) -> Result<PathBuf, Fatal> {
        let engines = self.source.engines(context)?.resolve(self.engine.as_slice())?;
        let [engine] = &engines[..] else { return Err(Fatal::usage("name one engine, not several")) };
        let files = draft.map(|draft| ParsedFiles::new(draft.tree.clone(), &draft.place.shown, false)).transpose()?;
        let config = files.map(|files| tfcorner_hcl::config::config(&files, "")).transpose()?.flatten();
        let constraints = config.map(|config| config.survey(engine.release.product).constraint(address));
        let origin = Origin::Published { source: self.provider.clone(), version: self.version.clone() };
        Ok(provider_binary(&origin, address, &constraints.unwrap_or_default(), engine, context)?)
    }
}
