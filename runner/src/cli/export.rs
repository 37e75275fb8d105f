//! `tfcorner export`.

use std::path::PathBuf;

use tfcorner_exec::Context;
use tfcorner_judge::secrets::Secrets;
use tfcorner_model::engine::Spec;
use tfcorner_model::permission::Permission;
use tfcorner_model::tree::{self, File};

use super::compare::Choice;
use super::options::{OverrideArgs, SourceArgs};
use crate::exit::{Exit, Fatal};
use crate::export::{Export, PROVIDER, SCRIPT};
use crate::output_dir::OutputDir;
use crate::program::print;
use crate::report::notice;
use crate::report::text::escape_controls;

const EXAMPLES: &str = "\
Examples:
  tfcorner export bug --out plain && plain/reproduce.sh ./terraform";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    choice: Choice,
    /// A new directory
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The engine that the script should ask for; it is not fetched
    #[arg(short, long, value_name = "ENGINE")]
    engine: Option<Spec>,
    #[command(flatten)]
    source: SourceArgs,
    /// Let the script do what `run --allow` would
    #[arg(long, value_name = "WHAT", value_delimiter = ',')]
    allow: Vec<Permission>,
    #[command(flatten)]
    overrides: OverrideArgs,
}

pub fn run(args: Args, context: &Context) -> Result<Exit, Fatal> {
    let scenario = args
        .choice
        .load(&args.overrides.resolve(&args.allow, args.engine.as_ref(), args.source.settings())?, context)?
        .scenario;
    let mut output_dir = OutputDir::apart_from(&args.out, &scenario.place.dir)?;
    let releases =
        args.engine.map(|spec| Ok::<_, Fatal>(args.source.engines(context)?.releases(&spec)?)).transpose()?;
    let Export { mut files, needs_provider, caveats, left_out } =
        Export::of(&scenario, releases.as_ref().and_then(|releases| releases.last()))?;
    if needs_provider {
        let beside = std::env::current_exe()?.with_file_name(PROVIDER);
        match Some(beside).filter(|path| path.is_file()).or_else(|| which::which(PROVIDER).ok()) {
            Some(binary) => drop(files.files.insert(PROVIDER.to_owned(), File::program(std::fs::read(binary)?))),
            None => {
                notice(&format!("`{PROVIDER}` is not installed here; the script needs it beside itself or on PATH"))
            }
        }
    }
    let secrets = Secrets::of(&scenario);
    let has_secret = |(path, file): &(&String, &File)| {
        let name = tree::join(&scenario.place.shown, path);
        !path.contains("terraform-provider-")
            && file.text().is_some_and(|text| secrets.mask_file(&name, &text).is_none_or(|masked| masked != text))
    };
    let with_secrets: Vec<_> =
        files.files.iter().filter(has_secret).map(|(path, _)| escape_controls(path).into_owned()).collect();
    output_dir.put(files)?;
    for what in left_out.iter() {
        notice(&format!("left out: {what}"));
    }
    for caveat in caveats.iter() {
        notice(&format!("unlike in a run of the scenario, {caveat}"));
    }
    if !with_secrets.is_empty() {
        let names = with_secrets.join(", ");
        notice(&format!("these files hold sensitive values as they are; read them before you share them: {names}"));
    } else if !scenario.secrets.variables.is_empty() {
        notice("the files hold the values of sensitive variables as they are; read them before you share them");
    }
    print(&format!("{} [CLI]\n", shell_words::quote(&args.out.join(SCRIPT).to_string_lossy())))
}
