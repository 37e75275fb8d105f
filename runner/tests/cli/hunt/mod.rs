//! `tfcorner hunt`, with fixed seeds on engines that have catalogued bugs.

mod command;
mod rig;
mod values;
