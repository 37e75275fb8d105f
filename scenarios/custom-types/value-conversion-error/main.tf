resource "corner_custom" "primitive" {
  lose_type = "policy"
  policy    = "{}"
}

resource "corner_custom" "collection" {
  lose_type = "aliases"
  aliases   = ["a"]
}

resource "corner_custom" "nested_object" {
  lose_type = "rule[1]"

  rule {
    name = "a"
  }
  rule {
    name = "b"
  }
}

# This one has no custom type to lose.
resource "corner_custom" "plain" {
  lose_type = "id"
}
