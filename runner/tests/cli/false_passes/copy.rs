//! The private copy is the directory.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;

use super::{THING, step};
use crate::rig::Project;

#[test]
fn the_copy_keeps_modes_empty_directories_and_links() {
    let scenario = step("plan \"p\"", "", "changes { create = 1 }");
    let call = "module \"m\" { source = \"./alias\" }";
    let project =
        Project::new(&[("main.tf", call), ("deep/m/main.tf", THING), ("fx/key", "k"), ("scenario.hcl", &scenario)]);
    fs::create_dir(project.path("case/fx/empty")).unwrap();
    fs::set_permissions(project.path("case/fx/key"), Permissions::from_mode(0o600)).unwrap();
    symlink(project.path("case/fx/key"), project.path("case/fx/link")).unwrap();
    symlink("deep/m", project.path("case/alias")).unwrap();
    symlink("..", project.path("case/fx/up")).unwrap();
    symlink("me@host.1", project.path("case/.#scenario.hcl")).unwrap();
    let ran = project.run(&["--keep"]);
    let copy = Path::new(ran.exits(0).json["cases"][0]["kept"].as_str().unwrap());
    assert_eq!(fs::read_link(copy.join("fx/link")).unwrap(), Path::new("key"));
    assert_eq!(copy.join("fx/up").canonicalize().unwrap(), copy);
    assert_eq!(copy.join("fx/key").metadata().unwrap().permissions().mode() & 0o777, 0o600);
    assert!(copy.join("fx/empty").is_dir() && copy.join("alias").is_symlink());
}

#[test]
fn a_backend_behind_a_link_is_taken_out_too() {
    let project = Project::new(&[("settings.txt", "terraform {\n backend \"s3\" {}\n}\n")]);
    symlink("settings.txt", project.path("case/main.tf")).unwrap();
    project.run(&[]).exits(0);
}

#[test]
fn a_tree_of_links_is_read_at_once() {
    let project = Project::new(&[("main.tf", THING), ("d40/x", "")]);
    for level in 0..40 {
        fs::create_dir(project.path(&format!("case/d{level}"))).unwrap();
        for name in ["a", "b"] {
            symlink(format!("../d{}", level + 1), project.path(&format!("case/d{level}/{name}"))).unwrap();
        }
    }
    project.run(&[]).exits(0);
    fs::remove_file(project.path("case/main.tf")).unwrap();
    project.run(&[]).exits(4);
}

#[test]
fn configuration_is_not_left_out_for_its_name() {
    let scenario = step("plan \"p\"", "", "changes { total = 0 }");
    let files = [("main.tf", ""), ("terraform.tfstate_backup.tf", THING), ("scenario.hcl", &scenario)];
    Project::new(&files).run(&[]).exits(1).says("create corner_thing.a");
    let reads = "output \"o\" { value = file(\".terraform-version\") }";
    Project::new(&[("main.tf", reads), (".terraform-version", "1.9.8")]).run(&[]).exits(0);
    let call = "module \"m\" { source = \"./.terraform-modules/m\" }";
    Project::new(&[("main.tf", call), (".terraform-modules/m/main.tf", THING)])
        .run(&[])
        .exits(2)
        .says("left out of the copy");
}
