module "shelf" { source = "./shelf" }
