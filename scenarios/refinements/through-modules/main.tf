resource "corner_refined" "image" {
  not_null = true
  prefix   = "ami-"
}

module "fleet" {
  source = "./fleet"
  image  = corner_refined.image.id
}

output "image" {
  value = module.fleet.image
}
