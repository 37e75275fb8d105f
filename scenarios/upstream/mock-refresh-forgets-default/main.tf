data "house_plot" "a" {}
resource "house_attic" "a" { plot = data.house_plot.a.number }
module "deed" {
  source = "./deed"
  plot   = house_attic.a.plot
}
