description = "An attribute or a block can force replacement. Planning does not use semantic equality, so a respelling does too."

apply "create" {
  variables = { name = "web", owner = "ops" }
}

plan "respell_the_name" {
  variables = { name = "WEB", owner = "ops" }

  expect {
    resource "corner_custom.a" {
      action        = "replace"
      replace_paths = ["name"]
    }
  }
}

plan "change_the_owner" {
  variables = { name = "web", owner = "dev" }

  expect {
    resource "corner_custom.a" {
      action        = "replace"
      replace_paths = ["owner"]
    }
  }
}
