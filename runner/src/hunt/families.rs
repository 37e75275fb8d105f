//! The list of families.

use super::family::Registration;

pub const FAMILIES: &[Registration] = &[];
