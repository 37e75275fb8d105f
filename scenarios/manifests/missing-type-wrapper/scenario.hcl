description = "A dynamic value sent without its type cannot be decoded: 0x84 opens a map of four."
upstream    = ["hashicorp/terraform-plugin-go#133"]

plan "unwrapped" {
  expect {
    error { summary = "[\"manifest\"]: msgpack: invalid code=84 decoding array length" }
  }
}
