//! The family of variable types: a value given to a module's variable, whose type has `optional` defaults and `any`.

mod constraint;
mod conversion;
mod evaluate;
mod round;

pub use round::start;
