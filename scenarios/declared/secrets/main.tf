ephemeral "box_key" "a" {}

resource "box_safe" "a" {
  key = ephemeral.box_key.a.value
}
