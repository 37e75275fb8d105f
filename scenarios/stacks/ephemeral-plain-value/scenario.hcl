description = "An ephemeral module variable takes a plain value, and the component is saved."

validate "validate" {}

apply "apply" {
  expect {
    component "component.c" { absent = false }
    output "o" { applied = "done" }
  }
}
