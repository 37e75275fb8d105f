//! A configuration, and what is known of it without asking an engine.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use tfcorner_proto::value::Value;
use tfcorner_provider::Kind;

use crate::address::{Address, CallKind};
use crate::engine::Product;
use crate::permission::{Permission, Request};
use crate::providers::ProviderAddress;
use crate::tree::Tree;

/// One directory of a scenario's files, as the root of a configuration.
#[derive(Debug)]
pub struct Config {
    /// All files of the scenario, with their `backend` and `cloud` blocks taken out.
    pub tree: Arc<Tree>,
    /// From the scenario's directory, which is `""`.
    pub root: String,
    /// Whether the root holds a stack, and not a module.
    pub is_stack: bool,
    /// The configuration as Terraform loads it.
    pub terraform: Survey,
    /// The same for OpenTofu, if there are files that it alone reads.
    pub tofu: Option<Survey>,
}

impl Config {
    /// A root module at the top of `tree` that calls no other, and of which nothing is known.
    pub fn unsurveyed(tree: Tree) -> Self {
        let terraform = Survey { loads_root: true, ..Survey::default() };
        Self { tree: Arc::new(tree), root: String::new(), is_stack: false, terraform, tofu: None }
    }

    /// The configuration as `product` loads it.
    pub fn survey(&self, product: Product) -> &Survey {
        match (product, &self.tofu) {
            (Product::Tofu, Some(survey)) => survey,
            _ => &self.terraform,
        }
    }

    /// The surveys of both products.
    pub fn surveys(&self) -> impl Iterator<Item = &Survey> {
        [&self.terraform].into_iter().chain(&self.tofu)
    }
}

/// What one product finds on its way from the root through the modules.
#[derive(Debug, Default)]
pub struct Survey {
    /// Whether this product finds any configuration in the root.
    pub loads_root: bool,
    /// Whether every file that an engine will load was read, so that what is not listed here is not used.
    pub is_complete: bool,
    /// Each call of a local module, for the manifest that `init` would write.
    pub modules: Vec<ModuleCall>,
    /// Only the engine can find some module, so `modules` is not all.
    pub needs_init: bool,
    /// What each module declares, by its directory. One with a file that cannot be parsed is missing.
    pub declared: BTreeMap<String, Declares>,
    /// The types that blocks declare, import, move or remove.
    pub types: BTreeSet<(Kind, String)>,
    /// The functions that are called, a provider's as `provider::NAME::FUNCTION`.
    pub functions: BTreeSet<String>,
    /// The versions that `required_providers` asks for, in any module.
    pub constraints: BTreeMap<ProviderAddress, BTreeSet<String>>,
    /// The `source` of each entry of `required_providers`, as written.
    pub sources: BTreeSet<String>,
    /// The root's variables; `None` if a file there cannot be parsed.
    pub variables: Option<BTreeMap<String, Variable>>,
    /// The defaults and `.tfvars` values of sensitive and ephemeral variables.
    pub secrets: Vec<Value>,
    /// All that needs a permission. Every provider is here, ours too.
    pub requests: Vec<Request>,
    /// What needs one only if the engine cannot be confined, since it may or may not leave the scenario.
    pub requests_unless_confined: Vec<Request>,
}

/// A call of a module that lies in the scenario.
#[derive(Debug)]
pub struct ModuleCall {
    /// The names of the calls that lead here, joined by dots.
    pub key: String,
    /// As written.
    pub source: String,
    /// From the scenario's directory.
    pub dir: String,
}

/// A variable of the root.
#[derive(Debug, Default)]
pub struct Variable {
    /// Sensitive or ephemeral.
    pub secret: bool,
    /// Its value is not kept in a plan.
    pub ephemeral: bool,
}

/// The things with an address that one directory declares.
#[derive(Debug, Default)]
pub struct Declares {
    /// Modules, components and stacks, each with its directory unless only an engine can find it.
    pub calls: BTreeMap<(CallKind, String), (Repetition, Option<String>)>,
    /// Resources, data sources, actions and the like, by kind, type and name.
    pub resources: BTreeMap<(Kind, String, String), Repetition>,
    /// The outputs of the module.
    pub outputs: BTreeSet<String>,
    /// The outputs of a stack in the same directory.
    pub stack_outputs: BTreeSet<String>,
    /// What `import` blocks bring in without a `resource` block, for which an engine can generate one.
    pub imports: Vec<Address>,
}

/// Which keys the instances of a block have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Repetition {
    /// It has one instance, with no key.
    #[default]
    Single,
    /// Numbers.
    Count,
    /// Strings.
    ForEach,
}

impl Survey {
    /// All that the configuration asks of a provider's version, as one constraint; empty for nothing.
    pub fn constraint(&self, provider: &ProviderAddress) -> String {
        Vec::from_iter(self.constraints.get(provider).into_iter().flatten().map(String::as_str)).join(", ")
    }

    /// The providers that the configuration uses.
    pub fn providers(&self) -> BTreeSet<&ProviderAddress> {
        let addresses = self.requests.iter().filter_map(|request| match &request.permission {
            Permission::Provider(address) => Some(address),
            _ => None,
        });
        addresses.collect()
    }
}
