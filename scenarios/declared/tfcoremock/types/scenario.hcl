description = "A tfcoremock directory runs as it is: its fixed types, those of dynamic_resources.json, and data files."

variables = { text = "a" }

apply "create" {
  expect {
    resource "tfcoremock_complex_resource.a" {
      applied = {
        id                             = matching("^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$")
        "object.list[0].map.k.integer" = 3
        "list_block[0].set_block"      = [including({ bool = true })]
      }
    }
    resource "tfcoremock_server.a" {
      planned = { size = unknown(), note = unknown() }
      applied = { size = 2, note = null, disks = [{ name = "root", kind = "ssd" }], network = [{ cidr = "10.0.0.0/8" }] }
    }
    output "found" { applied = "from a file" }
    file "terraform.resource/server.json" {
      content = json(including({ values = including({ size = { number = "2" } }) }))
    }
  }
}

plan "change" {
  variables = { text = "b" }

  expect {
    resource "tfcoremock_complex_resource.a" {
      action  = "update"
      planned = { id = same_as("create") }
    }
    resource "tfcoremock_server.a" { replace_paths = ["image"] }
  }
}
