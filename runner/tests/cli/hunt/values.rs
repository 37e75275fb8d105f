//! The family of expressions finds catalogued bugs unprompted. Those of variables and arguments do so in `command`.

use super::rig::{all_show_again, causes, hunt};
use crate::rig::Project;

#[test]
fn expressions_show_the_bugs_of_an_old_terraform() {
    let wanted = [
        // fn-log-nan, fn-format-null, fn-merge-typed-null and sensitive-splat-unknown
        "panic: arithmetic, not a number",
        "unknown-from-known: format, value",
        "panic: merge, returned value does not conform to expected",
        "panic: hclsyntax.(*SplatExpr).Value, value range on marked value",
        "broken-promise: setproduct, value, refined unknown",
        "twin-fails: value, no common type",
        "leak: function error, sensitive",
    ];
    let (project, engine) = (Project::new(&[]), "terraform@1.9.8");
    let ran = hunt(&project, engine, &["--only", "expressions", "--seed", "1", "--rounds", "1"]);
    let found = causes(ran.exits(1), "findings");
    for cause in wanted {
        assert!(found.iter().any(|it| it == cause), "no `{cause}` among {found:#?}");
    }
    assert!(!found.iter().any(|cause| cause.starts_with("late-mark")), "{found:#?}");
    all_show_again(&project, engine, &ran);
}
