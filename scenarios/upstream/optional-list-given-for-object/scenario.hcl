description = "A list given for an object type with nested defaults is an ordinary type error."
upstream    = ["hashicorp/terraform#32752", "hashicorp/terraform#32775", "hashicorp/hcl#594"]
requires    = "terraform >= 1.3 || tofu"

plan "convert" {
  expect {
    error {
      summary = "Invalid value for input variable"
      detail  = containing("object")
    }
  }

  # Changelog: defaults were rewritten in 1.3.8, and this was fixed in 1.4.1.
  known_bug "terraform >= 1.3.8, < 1.4.1" {
    crash { message = containing("interface conversion: interface {} is int, not string") }
  }
}
