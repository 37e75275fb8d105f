description = "init reports a null module source as an error."
upstream    = ["hashicorp/terraform#38704"]

command "init" {
  args = ["init"]

  expect {
    error { summary = "Unsuitable value type" }
  }

  # The wording of the fix has not been measured.
  expect "terraform >= 1.15.6" {
    exit_code = 1
  }

  # Not on 1.14.9. Changelog: fixed in 1.15.6.
  known_bug "terraform >= 1.15, < 1.15.6" {
    crash { message = containing("value is null") }
  }
}
