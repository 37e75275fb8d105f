//! What the authors of providers and modules need, to bring their own tests.

mod inputs;
mod modules;
mod scripts;
mod under_test;
