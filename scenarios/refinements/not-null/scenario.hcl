description = "A not-null promise lets count be planned."
upstream    = ["hashicorp/terraform#30937", "hashicorp/terraform-plugin-framework#869"]

apply "create" {
  expect {
    resource "corner_refined.image" {
      planned = { id = unknown({ not_null = true }) }
      applied = { id = not_null() }
    }
    output "copies" { planned = 2 }
  }

  # Right for these engines, which have no refinements.
  expect "terraform < 1.6" {
    error { summary = "Invalid count argument" }
  }
}
