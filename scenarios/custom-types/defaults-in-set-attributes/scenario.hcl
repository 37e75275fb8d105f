description = "Defaults inside a set of nested attributes settle."
upstream    = ["hashicorp/terraform-plugin-framework#783"]

apply "create" {
  expect {
    resource "corner_custom_nested.a" {
      applied = {
        route = [
          { via = "192.0.2.1", zone = "Main", metric = 100, id = not_null() },
          { via = "192.0.2.1", zone = "Edge", metric = 100, id = not_null() },
          { via = "192.0.2.2", zone = "Main", metric = 5, id = not_null() },
        ]
      }
    }
  }
}
