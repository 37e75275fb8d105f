//! The family of expressions: one function or operator over rich values.

mod call;
mod evaluate;
mod grammars;
mod operations;
mod round;
mod stock;

pub use round::start;
