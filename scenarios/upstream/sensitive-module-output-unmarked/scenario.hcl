description = "A module's output that is declared sensitive is sensitive to its caller."
upstream    = ["hashicorp/terraform#37212"]
requires    = "terraform >= 1.8 || tofu >= 1.7"

plan "read" {
  expect {
    output "result" { planned = true }
  }

  # Changelog: fixed in 1.13.0.
  known_bug "terraform < 1.13" {
    output "result" { planned = false }
  }
}
