description = "yamldecode gives null for a document with nothing in it."
upstream    = ["hashicorp/terraform#32151"]

plan "call" {
  expect {
    output "result" { planned = [null] }
  }

  # Changelog: fixed in 1.4.0.
  known_bug "terraform < 1.4" {
    output "result" { planned = [unknown()] }
  }
}
