description = "The plan shows all of a string that only starts like JSON."
upstream    = ["hashicorp/terraform#34959"]
requires    = "terraform >= 1.4 || tofu"

plan "render" {
  expect {
    text { matches = containing("[1] see the footnote") }
  }

  # Measured on Terraform 1.7.5, and not on 1.5.7 or 1.8.5.
  known_bug "terraform >= 1.7.5, < 1.8 || tofu" {
    text { matches = all_of(containing("jsonencode"), not(containing("footnote"))) }
  }
}
