module "upper" { rooms = 2 }
