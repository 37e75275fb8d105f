//! A block whose corners are probed.

use tfcorner_proto::value::Value;
use tfcorner_provider::Kind;
use tfcorner_provider::declared::Member;

use super::item::Item;
use super::root_module::address;

#[derive(Clone)]
pub struct Target {
    pub kind: Kind,
    pub block: Item,
    /// The other blocks that it needs.
    pub support: Vec<Item>,
    pub schema: Member,
    pub has_identity: bool,
    /// Whether a real provider answers for it. Any other keeps its objects to the case.
    pub is_real: bool,
    /// What the provider was sent for its instances, in a plan.
    pub configs: Vec<Value>,
    /// The address of its first instance.
    pub instance: String,
    /// The `id` that the user's scenario imports it by.
    pub import_id: Option<Item>,
}

impl Target {
    pub fn address(&self) -> String {
        address(&self.block)
    }

    pub fn type_name(&self) -> &str {
        &self.block.labels()[0]
    }

    /// The type, as the start of an address.
    pub fn qualified_type(&self) -> String {
        self.address().rsplit_once('.').map(|(start, _)| start.to_owned()).unwrap_or_default()
    }

    /// Whether it needs another block that may create objects.
    pub fn needs_objects(&self) -> bool {
        self.support.iter().any(|block| ["resource", "module"].contains(&block.key.as_str()))
    }

    /// Whether this is the address of one of its instances.
    pub fn has_instance(&self, instance: &str) -> bool {
        is_instance_of(instance, &self.address())
    }
}

pub fn is_instance_of(instance: &str, block: &str) -> bool {
    instance.split(['[', ' ']).next() == Some(block)
}

/// The block without what would keep a case from deleting its object, or would run a command with a changed value.
pub fn disarmed(block: &Item) -> Item {
    let block = block.with(&[], "provisioner", []).with(&[], "connection", []);
    match block.items.iter().position(|item| item.key == "lifecycle" && item.is_block()) {
        Some(at) => block.with(&[at], "prevent_destroy", []).with(&[at], "action_trigger", []),
        None => block,
    }
}
