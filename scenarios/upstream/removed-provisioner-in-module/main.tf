module "shed" { source = "./shed" }
