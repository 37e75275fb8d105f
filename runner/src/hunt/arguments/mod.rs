//! The family of the language's own arguments, such as `for_each`, `error_message` and an import's `id`, each given
//! values that are null, unknown or marked.

mod placed;
mod places;
mod round;

pub use round::start;
