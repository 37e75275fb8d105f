module "takes" {
  source = "./takes"
  loose  = null
  strict = null
}
