description = "A removed block's provisioner runs for a resource in a child module."
upstream    = ["hashicorp/terraform#35573"]
requires    = "terraform >= 1.9 || tofu >= 1.10"
allow       = ["provisioners"]

apply "before" {}

apply "after" {
  config = "after"

  expect {
    file "ran.txt" { content = containing("lights-out") }
  }

  # Measured on 1.9.2, and gone in 1.9.6.
  known_bug "terraform < 1.9.5" {
    file "ran.txt" { absent = true }
  }
}
