module "crates" {
  source   = "../.."
  for_each = { fruit = ["apples", "pears"], none = [] }
  names    = each.value
}
