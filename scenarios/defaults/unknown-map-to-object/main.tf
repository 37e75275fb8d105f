resource "corner_thing" "seed" {}

module "shelf" {
  source = "./shelf"
  boards = [
    corner_thing.seed.id == "" ? tomap({ title = "never" }) : tomap({ title = "oak" }),
    { title = "elm", knots = ["small"] },
  ]
}
