description = "A run's override wins over the file's, also once an earlier run has made the object."
upstream    = ["hashicorp/terraform#35813"]
requires    = "terraform >= 1.7 || tofu >= 1.11"

command "test" {
  args = ["test"]

  expect {
    stdout = containing("2 passed, 0 failed")
  }

  known_bug "terraform" {
    error { detail = containing("the override of the run did not show") }
  }
}
