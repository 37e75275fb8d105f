variable "season" {
  type = string
}

resource "corner_thing" "field" {
  for_each = toset([var.season])
  name     = each.key
}

resource "corner_thing" "crop" {
  for_each = toset([var.season])
  name     = corner_thing.field[each.key].name
}
