module "crates" {
  source = "../.."
  names  = ["apples"]
}
