//! Configuration as people write it.

use super::runs::probe;
use crate::rig::Project;

#[test]
fn json_overrides_heredocs_and_repetition_are_probed_as_plain_blocks_are() {
    let json = r#"{"resource": {"corner_blocks": {"b": {"list": [{"name": "${local.name}"}]}}}}"#;
    let main = "\u{feff}locals {\r\n  name = <<-EOT\r\n    one\r\n  EOT\r\n}\r\n\
                variable \"names\" {\r\n  type = set(\r\n    string\r\n  )\r\n}\r\n\
                resource \"corner_thing\" \"a\" {\r\n  for_each = var.names\r\n  name = nope\r\n}\r\n";
    let project = Project::new(&[
        ("conf/main.tf", main),
        ("conf/b.tf.json", json),
        ("conf/a_override.tf", "resource \"corner_thing\" \"a\" { name = each.key }\n"),
        ("scenario.hcl", "apply \"first\" {\nconfig = \"conf\"\nvariables = { names = [\"x\", \"y\"] }\n}\n"),
    ]);
    let ran = probe(&project, "-v --only a.name,list.name --family unknown");
    ran.exits(0).says("0 refused, 0 broke a rule; 0 more");
    ran.says("passed    corner_thing.a.name is unknown").says("passed    corner_blocks.b.list.name is unknown");
}
