description = "The plan does not print the sensitive input of terraform_data as its old output."
upstream    = ["hashicorp/terraform#35609", "hashicorp/terraform#38133"]
requires    = "terraform >= 1.4 || tofu"

apply "create" {
  variables = { phrase = "marmalade" }
}

plan "change" {
  variables = { phrase = "chutney" }

  expect {
    text { matches = not(containing("marmalade")) }
  }

  known_bug {
    text { matches = containing("marmalade") }
  }
}
