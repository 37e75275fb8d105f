description = "Two resources can be replaced while the dependency between them turns round."
upstream    = ["hashicorp/terraform#25611", "hashicorp/terraform#30407"]
requires    = "terraform >= 1.4 || tofu"

apply "create" {}

plan "reverse" {
  config = "reversed"

  expect {
    changes { replace = 2 }
  }

  # The reports are of similar cases, which a maintainer treats as a limit.
  known_bug {
    error { summary = all_of(containing("Cycle:"), containing("destroy deposed")) }
  }
}
