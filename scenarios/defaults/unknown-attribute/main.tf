resource "corner_thing" "seed" {}

module "takes" {
  source = "./takes"
  listener = {
    name = corner_thing.seed.id
    note = corner_thing.seed.id == "" ? "never" : null
  }
}
