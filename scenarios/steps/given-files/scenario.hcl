description = "Each step gives its own configuration, and a module too."

apply "create" {
  files = {
    "main.tf" = <<-EOT
      resource "corner_thing" "a" { name = "a" }
    EOT
  }
}

apply "move" {
  files = {
    "main.tf"       = null
    "calls.tf"      = "module \"inner\" { source = \"./inner\" }"
    "inner/main.tf" = "resource \"corner_thing\" \"a\" { name = \"a\" }"
  }

  expect {
    resource "corner_thing.a" { action = "delete" }
    resource "module.inner.corner_thing.a" { action = "create" }
  }
}
