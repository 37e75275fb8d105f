module "estate" {
  source = "./estate"
  gardens = toset([
    { plot = "north", beds = toset([tomap({ crop = "kale" })]) },
    { plot = "south", beds = toset([tomap({ crop = "leek" }), tomap({ crop = "pea", rows = "9" })]) },
  ])
}
