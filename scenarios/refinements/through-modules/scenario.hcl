description = "A promise passes into a module, through a resource, out again, and into the saved plan."
requires    = "terraform >= 1.6 || tofu"

apply "create" {
  expect {
    resource "module.fleet.corner_thing.server[0]" {
      planned = { name = unknown({ not_null = true, prefix = "ami-" }) }
    }
    output "image" {
      planned = unknown({ not_null = true, prefix = "ami-" })
      applied = matching("^ami-")
    }
  }
}
