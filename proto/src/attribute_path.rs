//! Conversions between [`Path`] and the attribute paths of each wire format.
//!
//! A step that a [`Path`] cannot hold, such as a set element named by its value, ends the path.
//! What is left names the enclosing value, so a sensitive mark then covers more, and is never lost.

use crate::stacks::runtime;
use crate::value::{Path, Step, Value, msgpack};
use crate::{planfile, tfplugin6};

impl From<&Path> for tfplugin6::AttributePath {
    fn from(path: &Path) -> Self {
        use tfplugin6::attribute_path::step::Selector;
        use tfplugin6::attribute_path::{self};
        let selectors = path.0.iter().map_while(|step| match step {
            Step::Attribute(name) => Some(Selector::AttributeName(name.clone())),
            Step::Key(key) => Some(Selector::ElementKeyString(key.clone())),
            Step::Index(index) => i64::try_from(*index).ok().map(Selector::ElementKeyInt),
        });
        let steps = selectors.map(|selector| attribute_path::Step { selector: Some(selector) });
        Self { steps: steps.collect() }
    }
}

/// The plugin protocol and `rpcapi` each have their own copy of one message.
macro_rules! from_attribute_path {
    ($($package:ident),*) => {$(
        impl From<&$package::AttributePath> for Path {
            fn from(path: &$package::AttributePath) -> Self {
                use $package::attribute_path::step::Selector;
                let steps = path.steps.iter().map_while(|step| match step.selector.as_ref()? {
                    Selector::AttributeName(name) => Some(Step::Attribute(name.clone())),
                    Selector::ElementKeyString(key) => Some(Step::Key(key.clone())),
                    Selector::ElementKeyInt(position) => index(*position),
                });
                Path(steps.collect())
            }
        }
    )*};
}

from_attribute_path!(tfplugin6, runtime);

impl From<&planfile::Path> for Path {
    fn from(path: &planfile::Path) -> Self {
        use planfile::path::step::Selector;
        let steps = path.steps.iter().map_while(|step| match step.selector.as_ref()? {
            Selector::AttributeName(name) => Some(Step::Attribute(name.clone())),
            Selector::ElementKey(key) => match msgpack::decode_untyped(&key.msgpack).ok()? {
                Value::String(key) => Some(Step::Key(key.to_string())),
                Value::Number(position) => index(position.to_i64()?),
                _ => None,
            },
        });
        Path(steps.collect())
    }
}

fn index(position: i64) -> Option<Step> {
    usize::try_from(position).ok().map(Step::Index)
}
