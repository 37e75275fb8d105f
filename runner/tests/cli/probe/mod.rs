//! `tfcorner probe`.

mod inputs;
mod real;
mod rules;
mod runs;
mod safety;
