variable "names" {
  type = list(string)
}

resource "corner_blocks" "a" {
  dynamic "set" {
    for_each = var.names
    content {
      name = set.value
    }
  }
}

output "kept" {
  value = [for element in corner_blocks.a.set : element.id if element.name == "kept"]
}
