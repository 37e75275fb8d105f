//! `tfcorner serve`: the provider, for engines that the user runs.

use tfcorner_provider::serve::{self, Hosted};
use tfcorner_provider::{Protocol, Provider};

use crate::drive::socket_dir;
use crate::exit::{Exit, Fatal};
use crate::providers::Address;
use crate::{interrupt, pool, process};

#[derive(clap::Args)]
pub struct Args {
    /// The plugin protocol: 5 or 6
    #[arg(long, default_value = "6")]
    protocol: Protocol,
}

pub fn run(args: Args) -> Result<Exit, Fatal> {
    let dir = socket_dir()?;
    let socket = dir.path().join("corner");
    let _server = Hosted::start(pool::runtime()?.handle(), Provider::corner(), args.protocol, &socket)?;
    let addresses = Address::corner().in_full();
    let entries: Vec<_> = addresses.iter().map(|address| (address.as_str(), args.protocol, &*socket)).collect();
    super::print(&format!("TF_REATTACH_PROVIDERS='{}'\n", serve::reattach(&entries).replace('\'', r"'\''")))?;
    while !interrupt::requested() {
        std::thread::sleep(process::POLL);
    }
    Ok(Exit::Interrupted)
}
