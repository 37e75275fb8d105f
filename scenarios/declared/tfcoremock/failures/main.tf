variable "fail" {
  default = "nothing"
}

provider "tfcoremock" {
  use_only_state = true
  fail_on_create = var.fail == "create" ? ["a"] : []
  fail_on_read   = var.fail == "read" ? ["a"] : []
  fail_on_update = var.fail == "update" ? ["a"] : []
  fail_on_delete = var.fail == "delete" ? ["a"] : []
}

resource "tfcoremock_simple_resource" "a" {
  id     = "a"
  string = var.fail
}
