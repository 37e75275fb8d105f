//! The built-in corners. Each file adds its types to the catalog.

mod echo;
mod thing;

use crate::Catalog;

pub fn catalog() -> Catalog {
    let mut catalog = Catalog { generates_config: true, ..Catalog::default() };
    for add in [thing::add, echo::add] {
        add(&mut catalog);
    }
    catalog
}
