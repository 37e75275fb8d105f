//! Text is searched in the form that its reader means.

use super::{run, step};
use crate::rig::Project;

#[test]
fn a_secret_is_found_in_a_stored_file_however_that_escapes_it() {
    let secret = r#""p&s<s\"\\\n-made-up""#;
    let hidden = format!("not(containing({secret}))");
    for value in ["var.secret", "{ (var.secret) = 1 }", "jsonencode([var.secret])"] {
        let main = format!("variable \"secret\" {{}}\nresource \"corner_thing\" \"a\" {{ value = {value} }}");
        let checks = format!(
            "stored {{\nplan = {hidden}\nstate = {hidden}\n}}\nstored {{ state = not(containing(\"another\")) }}"
        );
        let ran = run(&main, &step("apply \"s\"", &format!("variables = {{ secret = {secret} }}"), &checks));
        ran.exits(1).says("wrong `plan`").says("wrong `state`");
        assert_eq!(ran.json["cases"][0]["steps"][0]["failures"].as_array().unwrap().len(), 2);
    }
}

#[test]
fn printed_text_that_has_a_part_only_escaped_neither_has_it_nor_lacks_it() {
    for (matcher, code) in
        [("containing(\"a&b\")", 1), ("not(containing(\"a&b\"))", 1), ("containing(\"a\\\\u0026b\")", 0)]
    {
        let output = step("command \"c\"", "args = [\"output\", \"-json\"]", &format!("stdout = {matcher}"));
        run("output \"o\" { value = \"a&b\" }", &format!("apply \"a\" {{}}\n{output}")).exits(code);
    }
}

#[test]
fn a_file_and_printed_data_keep_their_white_space() {
    let check = |content: &str| {
        let print = step("command \"c\"", "args = [\"output\", \"-raw\", \"o\"]", &format!("stdout = {content}"));
        let file = step("validate \"v\"", "", &format!("file \"a.yaml\" {{ content = {content} }}"));
        ["apply \"a\" {}\n".to_owned() + &print, file].map(|scenario| {
            let files = [
                ("main.tf", "output \"o\" { value = file(\"a.yaml\") }"),
                ("a.yaml", "a:\n  b: 1\n"),
                ("scenario.hcl", &scenario),
            ];
            Project::new(&files).run(&[]).code.unwrap()
        })
    };
    assert_eq!(check("\"a:\\n  b: 1\\n\""), [0, 0]);
    assert_eq!(check("\"a: b: 1\""), [1, 1]);
    assert_eq!(check("\"a:\\n  b: 1\""), [0, 1]);
}

#[test]
fn messages_name_their_cause() {
    let call = "module \"m\" {\n\u{a0} source = \"./m\"\n}";
    Project::new(&[("main.tf", call), ("m/main.tf", "")]).run(&[]).exits(2).says("\\u{a0}");
    let huge = format!("[1e400, -{}, \"1e400\"]", "9".repeat(400));
    run(
        &format!("output \"o\" {{ value = [1e400, \"1e400\"] }}\nlocals {{ a = {huge} }}"),
        &step("plan \"s\"", "", "output \"o\" { planned = [1e400, \"1e400\"] }"),
    )
    .exits(0);
    let scenario = step("validate \"v\"", "", "file \"m\" { content = \"\" }\nfile \"m\" { absent = true }");
    let ran = Project::new(&[("main.tf", ""), ("m/x", ""), ("scenario.hcl", &scenario)]).run(&[]);
    ran.exits(1).says("it is a directory").says("wrong `absent`");
}
