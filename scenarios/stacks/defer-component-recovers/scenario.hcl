description = "After the error that ends a deferred component's first round, the second is clean."

apply "first-round" {
  expect {
    error {
      phase   = "apply"
      summary = "Component instance apply not scheduled"
    }
    resource "component.up.terraform_data.seed" { applied = { output = ["a", "b"] } }
    output "o" { applied = [unknown(), unknown()] }
  }
}

apply "second-round" {
  expect {
    resource "component.c[\"a\"].terraform_data.d" { action = "create" }
    resource "component.c[\"b\"].terraform_data.d" { action = "create" }
    output "o" { applied = ["a", "b"] }
  }
}
