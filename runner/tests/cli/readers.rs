//! Plans and states are read from the engines' private files. This holds that reading equal to `show -json`.

use std::path::Path;
use std::sync::Arc;

use tfcorner::engine::Release;
use tfcorner::observe::{Change, Schemas, planfile, show, state};
use tfcorner::providers::Address;
use tfcorner_proto::value::{Marked, Value};
use tfcorner_provider::{Kind, Provider, Schema};

use crate::rig::{self, Project};

const CONFIG: &str = r#"
variable "round" {}
resource "corner_thing" "kept" { value = { n = 1 / 3, s = toset(["b", "a"]), none = null, key = sensitive("k") } }
resource "corner_thing" "changed" {
  for_each = toset(["a.\"b\"", "é\n$${x}"])
  value    = [var.round, corner_thing.replaced.id]
}
resource "corner_thing" "replaced" {
  lifecycle {
    create_before_destroy = true
    postcondition {
      condition     = self.name == null
      error_message = "named"
    }
  }
}
module "m" {
  source = "./m"
  count  = 3 - var.round
}
output "partly" { value = { id = corner_thing.replaced.id, n = 9007199254740993 } }
output "secret" {
  value     = var.round
  sensitive = true
}
"#;

const SCENARIO: &str = r#"
apply "first" { variables = { round = 1 } }
command "plan" { args = ["plan", "-var=round=2", "-replace=corner_thing.replaced", "-out=saved"] }
command "show plan" { args = ["show", "-json", "saved"] }
command "show state" { args = ["show", "-json"] }
"#;

struct Corner;

impl Schemas for Corner {
    fn schema(&self, _: &Address, kind: Kind, type_name: &str) -> Option<Arc<Schema>> {
        Provider::corner().schema(kind, type_name)
    }
}

/// What plain JSON can say of a value: no types, and no refinements.
fn plain(marked: &Marked) -> String {
    fn untyped(value: &Value) -> Value {
        match (value.elements(), value.entries()) {
            (Some(elements), _) => Value::Tuple(elements.iter().map(untyped).collect()),
            (_, Some(entries)) => {
                Value::Object(entries.iter().map(|(key, inner)| (key.clone(), untyped(inner))).collect())
            }
            _ if value.is_unknown() => "(unknown)".into(),
            _ if value.is_null() => "(null)".into(),
            _ => value.clone(),
        }
    }
    format!("{} {:?}", untyped(&marked.value), Vec::from_iter(marked.sensitive.iter().map(ToString::to_string)))
}

fn described((address, change): (&String, &Change)) -> String {
    let Change { action, before, after, reason, replace_paths, moved_from, importing } = change;
    format!(
        "{address} {action:?} {reason:?} {replace_paths:?} {moved_from:?} {importing} {} {}",
        plain(before),
        plain(after)
    )
}

#[test]
fn the_files_say_what_show_says() {
    for release in rig::matrix() {
        let project = Project::new(&[
            ("main.tf", CONFIG),
            ("m/main.tf", "resource \"corner_thing\" \"a\" {}"),
            ("scenario.hcl", SCENARIO),
        ]);
        let engine = project.wrapped(&release, r#"[ "$1" = show ] && "$REAL" "$@" > "shown$3""#);
        let ran =
            project.finish(&mut project.command(&["run", "case", "--keep", "--json", "results.json", "-e", &engine]));
        let kept = Path::new(ran.exits(0).json["cases"][0]["kept"].as_str().unwrap());
        let text = |name| std::fs::read_to_string(kept.join(name)).unwrap();

        let product = release.parse::<Release>().unwrap().product;
        let plans = [
            planfile::read(&kept.join("saved"), product, &Corner, false).unwrap(),
            show::plan(&text("shownsaved")).unwrap(),
        ];
        let [direct, shown] =
            plans.map(|plan| Vec::from_iter(plan.resources.iter().chain(&plan.outputs).map(described)));
        assert_eq!(direct, shown, "{release}");
        assert_eq!(direct.len(), 8);

        let states =
            [state::read(text("terraform.tfstate").as_bytes(), &Corner).unwrap(), show::state(&text("shown")).unwrap()];
        assert!(!states[0].approximate);
        let [direct, shown] = states.map(|state| {
            let resources = state.resources.iter().map(|(address, instance)| (address, &instance.value));
            Vec::from_iter(resources.chain(&state.outputs).map(|(name, value)| format!("{name} {}", plain(value))))
        });
        assert_eq!(direct, shown, "{release}");
        assert_eq!(direct.len(), 8);
    }
}
