//! Decides what "passes" means in tfcorner. Every function here is pure: it reads no file and starts nothing.
//!
//! | Module | Job |
//! | --- | --- |
//! | [`vet`] | before a run, refuses checks that could never fail and blocks that could never be used |
//! | [`step`] | holds one step's observation against its checks, its faults and its snapshot, and gives the verdict |
//! | [`matcher`] | fits one pattern to one value |
//! | [`noise`] | takes out of a text what differs from run to run |
//! | [`secrets`], [`trace`] | masks sensitive values, and spells provider calls with them masked |

#![warn(missing_docs)]

pub mod matcher;
pub mod noise;
pub mod secrets;
pub mod step;
pub mod trace;
pub mod vet;
