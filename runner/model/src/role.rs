//! Which files an engine loads, by their names.

use crate::engine::Product;

/// What an engine takes a file for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A module's configuration.
    Module,
    /// Read by OpenTofu alone, in place of the `.tf` file with the same stem.
    TofuModule,
    /// A stack's configuration.
    Stack,
    /// `list` blocks, for `query`.
    Query,
    /// `run` blocks, for `test`.
    Test,
    /// Values of variables.
    Variables,
}

const SUFFIXES: [(&str, Role); 16] = [
    (".tf", Role::Module),
    (".tf.json", Role::Module),
    (".tofu", Role::TofuModule),
    (".tofu.json", Role::TofuModule),
    (".tfcomponent.hcl", Role::Stack),
    (".tfcomponent.json", Role::Stack),
    (".tfstack.hcl", Role::Stack),
    (".tfstack.json", Role::Stack),
    (".tfquery.hcl", Role::Query),
    (".tfquery.json", Role::Query),
    (".tftest.hcl", Role::Test),
    (".tftest.json", Role::Test),
    (".tofutest.hcl", Role::Test),
    (".tofutest.json", Role::Test),
    (".tfvars", Role::Variables),
    (".tfvars.json", Role::Variables),
];

impl Role {
    /// `None` for a file that engines ignore.
    pub fn of(path: &str) -> Option<Self> {
        let name = path.rsplit('/').next().unwrap_or(path);
        let role = SUFFIXES.iter().find(|(suffix, _)| name.ends_with(suffix)).map(|(_, role)| *role);
        // Unlike a module's files, those of a stack and of tests are loaded even when they are hidden.
        role.filter(|role| !name.starts_with('.') || matches!(role, Self::Variables | Self::Stack | Self::Test))
    }

    /// Whether such a file makes its directory a configuration.
    pub fn is_root(self) -> bool {
        matches!(self, Self::Module | Self::TofuModule | Self::Stack)
    }
}

/// Of one directory's files, those that `product` reads as configuration, overrides last.
pub fn loaded<'a>(files: &[&'a str], product: Product) -> Vec<&'a str> {
    let is_tofu = product == Product::Tofu;
    let replaced = |path: &str| {
        let twin = path.rfind(".tf").map(|at| format!("{}.tofu{}", &path[..at], &path[at + 3..]));
        twin.is_some_and(|twin| files.contains(&twin.as_str()))
    };
    let mut loaded = files.to_vec();
    loaded.retain(|path| match Role::of(path) {
        Some(Role::Module) => !is_tofu || !replaced(path),
        Some(Role::TofuModule) => is_tofu,
        Some(Role::Stack | Role::Query) => true,
        Some(Role::Test | Role::Variables) | None => false,
    });
    loaded.sort_by_key(|path| is_override(path));
    loaded
}

fn is_override(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    let stem = SUFFIXES.iter().find_map(|(suffix, _)| name.strip_suffix(suffix)).unwrap_or(name);
    stem == "override" || stem.ends_with("_override")
}

/// Whether the file is named as a template for `templatefile`.
pub fn is_template(path: &str) -> bool {
    [".tftpl", ".tpl", ".tmpl"].iter().any(|suffix| path.ends_with(suffix))
}
