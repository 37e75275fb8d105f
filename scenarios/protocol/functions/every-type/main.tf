terraform {
  required_providers {
    corner = { source = "hashicorp/corner" }
  }
}

output "results" {
  value = {
    bool    = provider::corner::echo_bool("true")
    number  = provider::corner::echo_number(123456789012345678901234567891)
    string  = provider::corner::echo_string(1.5)
    list    = provider::corner::echo_list([1, null])
    set     = provider::corner::echo_set(["b", "a", "b"])
    map     = provider::corner::echo_map({ a = true })
    tuple   = provider::corner::echo_tuple([1, "2"])
    object  = provider::corner::echo_object({ name = 1, value = toset([1]) })
    dynamic = provider::corner::echo_dynamic([1, "a"])
  }
}
