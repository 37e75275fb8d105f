description = "A known map stays known when it is converted to an object with optional attributes of any type."
requires    = "terraform >= 1.4 || tofu"

plan "convert" {
  expect {
    resource "terraform_data.use" { planned = { "input.knots" = null } }
  }

  known_bug {
    resource "terraform_data.use" { planned = { "input.knots" = unknown() } }
  }
}
