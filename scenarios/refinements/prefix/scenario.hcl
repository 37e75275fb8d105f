description = "A promised prefix answers what it can at plan, and no more."
upstream    = ["hashicorp/terraform#30937"]

apply "create" {
  expect {
    resource "corner_refined.image" {
      planned = { id = unknown({ not_null = true, prefix = "ami-" }) }
      applied = { id = matching("^ami-[0-9a-f]+$") }
    }
    resource "corner_thing.copy[0]" { action = "create" }
    output "answers" {
      planned = { shorter = true, other = false, longer = unknown(), not_empty = true, long = true }
    }
  }

  expect "terraform < 1.6" {
    error { summary = "Invalid count argument" }
  }
}
