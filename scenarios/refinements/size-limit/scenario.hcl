description = "A refinement of 1,024 bytes is accepted and cut short, and one of 1,025 is refused."
requires    = "terraform >= 1.6 || tofu"

plan "at_the_limit" {
  variables = { length = 1019 }

  expect {
    resource "corner_refined.long" {
      planned = { id = unknown({ prefix = matching("^a{254}$") }) }
    }
  }
}

plan "past_it" {
  variables = { length = 1020 }

  expect {
    error { summary = containing("oversize unknown value refinement") }
  }
}
