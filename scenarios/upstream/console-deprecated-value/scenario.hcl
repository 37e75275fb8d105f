description = "The console shows an object that holds a deprecated output."
upstream    = ["hashicorp/terraform#38676"]
requires    = "terraform >= 1.15 || tofu >= 1.10"

command "console" {
  args  = ["console"]
  stdin = "module.shelf"

  expect {
    stdout = containing("oak")
  }

  # Changelog: fixed in 1.15.6.
  known_bug "terraform < 1.15.6" {
    crash { message = containing("value is marked") }
  }
}
