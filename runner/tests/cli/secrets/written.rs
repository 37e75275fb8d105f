//! What is known to be secret from the files alone. In each case all that holds `S3` is secret, and nothing else is.

use std::sync::Arc;

use tfcorner_hcl::scenario::Draft;
use tfcorner_judge::secrets::Secrets;
use tfcorner_model::scenario::{Place, Scenario};
use tfcorner_provider::Catalog;

use super::VARIABLE;
use crate::rig::Project;

pub fn scenario(files: &[(&str, &str)]) -> Scenario {
    let project = Project::new(files);
    let place = Place { name: "case".into(), dir: project.path("case"), shown: "case".into(), bundled: false };
    Draft::read(&Arc::new(place)).unwrap().parse(&[]).unwrap_or_else(|problems| panic!("{problems}")).remove(0)
}

/// Each word with `S3` is masked in its file and as text, and each word with `ok` in neither.
#[track_caller]
fn check(files: &[(&str, &str)]) {
    let secrets = Secrets::of(&scenario(files));
    for (path, text) in files {
        let masked = secrets.mask_file(&format!("case/{path}"), text);
        for word in text.split(|c: char| !c.is_alphanumeric() && c != '-') {
            let shown = [masked.as_ref().map(|masked| masked.contains(word)), Some(secrets.mask(word) == word)];
            assert!(!word.contains("S3") || !shown.contains(&Some(true)), "`{word}` shows: {shown:?}\n{masked:?}");
            assert!(
                !word.starts_with("ok") || !shown.contains(&Some(false)),
                "`{word}` is masked: {shown:?}\n{masked:?}"
            );
        }
    }
}

#[test]
fn a_value_is_followed_to_a_modules_sensitive_variable() {
    let root = r#"variable "settings" { type = object({ a = optional(string, "S3-optional"), b = optional(string, "ok-1") }) }
        locals {
          both = { first = var.settings.a, second = "ok-2" }
          each = { one = { key = "S3-each", note = "ok-3" } }
        }
        module "direct" {
          source = "./outer"
          given  = local.both.second == "ok-4" ? local.both["first"] : lookup(local.both, "ok-5", "S3-default")
          other  = "ok-6"
        }
        module "many" {
          source   = "./outer/inner"
          for_each = local.each
          v        = each.value.key
        }"#;
    let outer =
        "variable \"given\" {}\nvariable \"other\" {}\nmodule \"m\" {\n source = \"./inner\"\n v = var.given\n}";
    let values = r#"{"settings": {"a": "S3-file", "b": "ok-7"}, "v": "ok-8"}"#;
    check(&[
        ("main.tf", root),
        ("outer/main.tf", outer),
        ("outer/inner/main.tf", VARIABLE),
        ("a.auto.tfvars.json", values),
    ]);
}

#[test]
fn a_sensitive_variable_is_secret_however_it_is_given() {
    let steps = r#"row "a" { given = "S3-row" }
        command "a" { args = ["plan", "-var", "v=S3-flag", "-var=w=ok-1", "-var-file=any.name"] }
        command "b" { args = ["plan", "-var=v={ inner = [\"S3-inner\"] }"] }
        command "c" {
          args = ["plan"]
          env  = { TF_VAR_v = "S3-env", TF_VAR_w = "ok-2", TF_CLI_ARGS_plan = "-var v=S3-args" }
        }
        plan "d" { variables = { v = row.given, w = "ok-3" } }"#;
    let config = format!("{VARIABLE}variable \"w\" {{}}");
    let (file, far) = ("v = \"S3-named\"\nw = \"ok-4\"", "\u{feff}v = <<-END\r\n  S3-line\r\n  S3-more\r\nEND\r\n");
    check(&[("main.tf", &config), ("scenario.hcl", steps), ("any.name", file), ("a/b/c.tfvars", far)]);
}

#[test]
fn a_type_in_json_gives_only_its_defaults_and_a_state_what_it_marks() {
    let config = r#"{"variable": {
        "a": {"sensitive": true, "type": "ok-type"},
        "b": {"sensitive": true, "type": "object({ ok-name = optional(string, \"S3-default\") })"}
    }}"#;
    let state = r#"{"version": 4, "outputs": {"a": {"value": "S3-output", "sensitive": true}, "b": {"value": "ok-1"}},
        "resources": [{"mode": "managed", "type": "corner_thing", "name": "a", "instances": [{
            "attributes": {"name": "ok-2", "value": {"value": ["ok-3", "S3-element"], "type": ["list", "string"]}},
            "sensitive_attributes": [[{"type": "get_attr", "value": "value"}, {"type": "index", "value": {"value": 1, "type": "number"}}]]
        }]}]}"#;
    check(&[("main.tf.json", config), ("old.json", state), ("scenario.hcl", "state = \"old.json\"")]);
}

#[test]
fn sensitive_is_followed_through_references_and_files() {
    let config = r#"locals {
          a = "S3-local"
          b = sensitive(local.a)
          c = { x = "S3-for" }
          d = { for k, v in local.c : k => sensitive(v) }
          e = sensitive(file("${path.module}/ok-name.txt"))
          f = sensitive(length(local.g))
          g = ["ok-1"]
          h = sensitive(module.m.out)
          i = sensitive(local.i.again)
        }
        module "m" { source = "./m" }"#;
    let module = r#"{"output": {"out": {"value": "S3-output"}, "other": {"value": "ok-2"}}, "locals": {"a": "${sensitive(\"S3-json\")}"}}"#;
    check(&[("main.tf", config), ("m/main.tf.json", module), ("ok-name.txt", "S3-content\n")]);
}

#[test]
fn references_that_branch_without_end_are_still_followed() {
    let parts: String = (0..30).map(|n| format!("local.a.k{n}, ")).collect();
    let loops: String = (1..40).map(|n| format!("[for x{n} in [x{0}, x{0}] : ", n - 1)).collect();
    let looped = format!("[for x0 in [\"S3-loop\"] : {loops}sensitive(x39){}", "]".repeat(40));
    let config =
        format!("locals {{\n a = merge({parts}{{ b = \"S3-deep\" }})\n c = sensitive(local.a)\n d = {looped}\n}}");
    check(&[("main.tf", &config)]);
}

#[test]
fn a_schemas_marks_are_known_before_any_plan() {
    let declared = r#"provider "hashicorp/acme" {
          resource "acme_box" {
            attribute "code" {
              type      = string
              sensitive = true
            }
            attribute "label" { type = string }
            block "lid" {
              attribute "latch" {
                type      = string
                sensitive = true
              }
            }
          }
        }"#;
    let config = r#"locals { latches = ["S3-dynamic"] }
        resource "acme_box" "a" {
          code  = "S3-code"
          label = "ok-1"
          dynamic "lid" {
            for_each = local.latches
            content { latch = lid.value }
          }
        }
        resource "corner_thing" "b" { value = { code = "ok-2" } }"#;
    let json = r#"{"resource": {"acme_box": {"c": {"label": "ok-3", "lid": [{"latch": "S3-json"}]}}}}"#;
    check(&[("main.tf", config), ("more.tf.json", json), ("scenario.hcl", declared)]);

    let marked = scenario(&[("main.tf", config), ("scenario.hcl", declared)]);
    let declaration = &marked.providers.0.values().next().unwrap().declaration;
    let catalog: Catalog = declaration.catalog(&Default::default()).unwrap();
    let by_real = tfcorner_hcl::secrets::by_schemas(&scenario(&[("main.tf", config)]), &[Arc::new(catalog)]).unwrap();
    assert_eq!(Secrets::written(by_real).mask("S3-code S3-dynamic ok-1"), "(sensitive) (sensitive) ok-1");
}

#[test]
fn credentials_are_known_by_their_names_in_any_syntax() {
    let config = r#"variable "db_password" { default = "S3-default" }
        variable "token_ttl" { default = "ok-1" }
        # old_token = "S3-comment"
        locals {
          adminPassword = "S3-camel"
          nested        = { "API-KEY" : "S3-object", secret = { name = "ok-2" } }
          env           = [{ name = "DB_PASSWORD", value = "S3-pair" }, { name = "DB_HOST", value = "ok-3" }]
          url           = "postgres://ok-user:S3-url@ok-host:5432/ok-db?token=S3-query&a=ok-4"
          password      = var.ok-reference
          help          = "The token: ok-prose is what it takes"
          script        = <<-END
            export PGPASSWORD=S3-shell
            client_secret: S3-yaml
            {"password": "S3-json", "user": "ok-5"}
          END
        }"#;
    let json =
        r#"{"variable": {"token": {"default": "S3-in-json", "description": "ok-6"}}, "locals": {"pwd": "S3-pwd"}}"#;
    check(&[("main.tf", config), ("more.tf.json", json), ("init.tftpl", "token=S3-template ${ok-7}")]);
}

#[test]
fn a_file_that_cannot_be_parsed_is_still_searched() {
    let config = "locals {\n  PASSWORD = \"S3-broken\"\n  a = \"ok-1\"\n  b =\n}\nlocals { c = sensitive(local.d) }\nlocals { d = \"S3-sound\" }\n";
    check(&[("main.tf", config), ("b.tf.json", r#"{"locals": {"token": "S3-json", "e": "ok-2",}"#)]);
    let doubtful = "variable \"v\" {\n  sensitive = true\n  default = \"S3-default\"\n";
    let secrets = Secrets::of(&scenario(&[("main.tf", doubtful), ("terraform.tfvars", "a = 1")]));
    assert_eq!((secrets.mask_file("case/main.tf", doubtful), &*secrets.mask("S3-default")), (None, "(sensitive)"));
}

#[test]
fn a_guess_leaves_no_holes_in_ordinary_words() {
    let config = "locals {\n  password = \"password\"\n  token = \"test\"\n  secret = \"plan\"\n  pw = \"widget\"\n  widget = 1\n}";
    let secrets = Secrets::of(&scenario(&[("main.tf", config)]));
    let pieces =
        "locals {\n  a = sensitive(\"S3-piece\\nregion ${b}\")\n  c = \"us-east-1\"\n  token = \"S3-${local.c}\"\n}";
    let in_pieces = Secrets::of(&scenario(&[("main.tf", pieces)]));
    assert_eq!(in_pieces.mask("S3-piece in region us-east-1"), "(sensitive) in region us-east-1");
    let prose = "the latest test planned a password for the widget";
    assert_eq!(secrets.mask(prose), prose);
    assert_eq!(secrets.mask_file("case/main.tf", config).unwrap().matches("= \"(sensitive)\"").count(), 4);
}

#[test]
fn a_smaller_case_may_not_show_what_the_original_masks() {
    let original =
        Secrets::of(&scenario(&[("main.tf", "locals { a = sensitive(\"q7\") }\nlocals { token = \"S3-one\" }")]));
    let is_exposed_by = |config| original.is_exposed_by(&scenario(&[("main.tf", config)]));
    assert!(is_exposed_by("locals { a = \"q7\" }") && is_exposed_by("locals { b = [\"S3-one\"] }"));
    assert!(!is_exposed_by("locals { a = sensitive(\"q7\") }") && !is_exposed_by("locals { token = \"S3-one\" }"));
}
