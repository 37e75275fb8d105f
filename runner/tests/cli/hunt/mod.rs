//! `tfcorner hunt`, with fixed seeds on engines that have catalogued bugs.

mod command;
mod graphs;
mod rig;
mod schemas;
mod values;
