//! A provider as plain data, whether a scenario, a schema file or a tfcoremock file described it.
//!
//! A [`Declaration`] holds types made of [`Member`]s, and [`Declaration::catalog`] turns it into something to serve.
//! [`schema_file`] and [`mock`] each make a declaration from one kind of file.

mod behaviour;
mod catalog;
mod declaration;
pub mod edit;
mod member;
pub mod mock;
pub mod schema_file;
#[cfg(test)]
mod tests;

pub use self::declaration::{Base, Declaration, DeclaredFunction, DeclaredType, FunctionResult, Upgrade};
pub use self::edit::Edits;
pub use self::member::{Member, Nesting, Replace};
