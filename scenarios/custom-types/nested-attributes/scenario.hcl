description = "After their modifiers ran, nested attributes and their objects still absorb a respelling."
upstream    = ["hashicorp/terraform-plugin-framework#754", "hashicorp/terraform-plugin-framework#767"]

apply "create" {
  expect {
    resource "corner_custom_nested.a" {
      applied = {
        owner = { name = "Ops" }
        rule  = [{ name = "Allow" }]
        label = { tier = { name = "Gold" } }
        route = [including({ via = "0::1", zone = "Main" })]

        remote = including({
          owner = { name = "ops" }
          rule  = [{ name = "allow" }]
          label = { tier = { name = "gold" } }
          route = [including({ via = "::1", zone = "main" })]
        })
      }
    }
  }
}
