//! The built programs, driven as users drive them, on real engines.

mod action;
mod again;
mod checks;
mod commands;
mod confinement;
mod coverage;
mod declared;
mod downloads;
mod engines;
mod false_passes;
mod hunt;
mod layers;
mod losses;
mod manual;
mod mirror;
mod newer;
mod parsers;
mod plugin;
mod porting;
mod probe;
mod published;
mod secrets;

mod real;
mod reports;
mod rig;
mod stacks;
mod survival;
mod triage;
mod trust;
