//! The built-in corners. Each file adds its types to the catalog.

mod action;
mod custom;
mod drift;
mod echo;
mod fallible;
mod functions;
mod legacy;
mod manifest;
mod private;
mod refined;
mod secrets;
mod settings;
mod shapes;
mod slow;
mod thing;
mod user;

use std::sync::{Arc, LazyLock};

use crate::Catalog;

/// The catalog of all corners, built once.
pub static CATALOG: LazyLock<Arc<Catalog>> = LazyLock::new(|| Arc::new(catalog()));

impl Catalog {
    /// The built-in corners.
    pub fn corner() -> Self {
        Self::clone(&CATALOG)
    }
}

fn catalog() -> Catalog {
    let mut catalog = Catalog { generates_config: true, ..Catalog::default() };
    for add in [
        action::add,
        custom::add,
        drift::add,
        echo::add,
        fallible::add,
        functions::add,
        legacy::add,
        manifest::add,
        private::add,
        refined::add,
        secrets::add,
        settings::add,
        shapes::add,
        slow::add,
        thing::add,
        user::add,
    ] {
        add(&mut catalog);
    }
    catalog
}
