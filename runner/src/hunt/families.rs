//! The list of families.

use super::family::Registration;
use super::{arguments, expressions, graphs, schemas, variables};

pub const FAMILIES: &[Registration] = &[
    // Older engines have no `terraform_data`, and do not list their functions.
    Registration { name: "expressions", requires: "terraform >= 1.4 || tofu", weight: 3, start: expressions::start },
    Registration { name: "variables", requires: "terraform >= 1.4 || tofu", weight: 2, start: variables::start },
    Registration { name: "arguments", requires: "terraform >= 1.4 || tofu", weight: 2, start: arguments::start },
    // Older engines have no conditions, and no `replace_triggered_by`.
    Registration { name: "graphs", requires: "terraform >= 1.2 || tofu", weight: 3, start: graphs::start },
    Registration { name: "schemas", requires: "terraform || tofu", weight: 3, start: schemas::start },
];
