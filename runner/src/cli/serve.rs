//! `tfcorner serve`: the provider, for engines that the user runs.

use tfcorner_exec::scratch::ScratchDir;
use tfcorner_exec::{Context, POLL, pool};
use tfcorner_model::providers::ProviderAddress;
use tfcorner_provider::serve::{self, Hosted};
use tfcorner_provider::{Protocol, Provider};

use crate::exit::{Exit, Fatal};
use crate::program::print;

#[derive(clap::Args)]
pub struct Args {
    /// The plugin protocol: 5 or 6
    #[arg(long, default_value = "6")]
    protocol: Protocol,
}

pub fn run(args: Args, context: &Context) -> Result<Exit, Fatal> {
    let dir = ScratchDir::short()?;
    let socket = dir.path().join("corner");
    let _server = Hosted::start(pool::runtime()?.handle(), Provider::corner(), args.protocol, &socket)?;
    let addresses = ProviderAddress::corner().in_full();
    let entries: Vec<_> = addresses.iter().map(|address| (address.as_str(), args.protocol, &*socket)).collect();
    print(&format!("TF_REATTACH_PROVIDERS='{}'\n", serve::reattach(&entries).replace('\'', r"'\''")))?;
    while !context.cancellation.is_cancelled() {
        std::thread::sleep(POLL);
    }
    Ok(Exit::Interrupted)
}
