//! What each permission opens.

use std::collections::BTreeSet;
use std::path::Path;

use tfcorner_model::permission::Permission;

use super::system_paths;
use crate::process::{Access, Sandbox};

/// What one launch may do beyond working in its case's directory. The default is nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Grants {
    /// Run programs, those in the case too.
    pub programs: bool,
    /// Run the system's programs, which it takes to fetch a module: `git` runs a shell, and that runs more.
    pub fetching_tools: bool,
    /// Reach other hosts.
    pub network: bool,
    /// Read the user's files.
    pub host_files: bool,
}

impl Grants {
    /// For an engine that is launched with this subcommand.
    pub fn of(allowed: &BTreeSet<Permission>, subcommand: &str) -> Self {
        let mut grants = Self::default();
        // Only these download modules, and they run no provisioner.
        let fetches = ["init", "get"].contains(&subcommand);
        let provisions = ["apply", "destroy", "test", "rpcapi"].contains(&subcommand);
        for permission in allowed {
            match permission {
                Permission::Provisioners if provisions => grants.programs = true,
                Permission::RemoteModules if fetches => (grants.fetching_tools, grants.network) = (true, true),
                Permission::RemoteState | Permission::Network => grants.network = true,
                Permission::KeyProviders => (grants.programs, grants.network) = (true, true),
                Permission::HostFiles => grants.host_files = true,
                Permission::Provisioners
                | Permission::Scripts
                | Permission::RemoteModules
                | Permission::Provider(_) => {}
            }
        }
        grants
    }

    /// For the program of a `script` step.
    pub fn of_script(allowed: &BTreeSet<Permission>) -> Self {
        let (network, host_files) = (allowed.contains(&Permission::Network), allowed.contains(&Permission::HostFiles));
        Self { programs: true, fetching_tools: false, network, host_files }
    }

    /// Whether the launch has any use for `PATH`.
    pub fn runs_programs(self) -> bool {
        self.programs || self.fetching_tools
    }

    /// Opens the sandbox by so much, and to the directories of the case.
    pub fn widen(self, sandbox: &mut Sandbox, case: &[&Path]) {
        sandbox.allow(Access::Write, case);
        if self.runs_programs() {
            sandbox.starts_processes = true;
            sandbox.allow(Access::Execute, system_paths::programs());
            sandbox.allow(Access::Read, system_paths::PROGRAM_DATA);
        }
        if self.programs {
            sandbox.allow(Access::Execute, case);
        }
        if self.network {
            sandbox.network = true;
            sandbox.allow(Access::Read, system_paths::network_data());
            sandbox.allow(Access::Write, system_paths::NAME_SERVICES);
        }
        if self.host_files {
            sandbox.allow(if self.programs { Access::Execute } else { Access::Read }, system_paths::host_files());
        }
    }
}
