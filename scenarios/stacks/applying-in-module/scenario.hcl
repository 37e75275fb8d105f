description = "Inside a component's module, `terraform.applying` is false at plan and true at apply."

validate "validate" {}

apply "apply" {
  expect {
    error {
      phase   = "apply"
      summary = "Resource precondition failed"
      detail  = "The flag was true."
    }
    resource "component.c.terraform_data.d" { action = "create" }
    output "o" { applied = "done" }
  }
}
