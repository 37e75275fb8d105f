description = "A dynamic attribute carries a promise if its unknown is wrapped with a type."
requires    = "terraform >= 1.6 || tofu"

plan "count" {
  expect {
    resource "corner_refined.image" {
      planned = { dynamic = typed(string, unknown({ prefix = "ami-" })) }
    }
    resource "corner_thing.copy[0]" { action = "create" }
  }
}
