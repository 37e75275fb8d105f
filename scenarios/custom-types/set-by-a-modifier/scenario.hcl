description = "A value that a modifier set keeps the custom type: its remote spelling makes no diff."
upstream    = ["hashicorp/terraform-plugin-framework#754"]

apply "create" {
  expect {
    resource "corner_custom.a" {
      planned = { policy = "{ \"allow\": true }" }
      applied = { policy = "{ \"allow\": true }", "remote.policy" = "{\"allow\":true}" }
    }
  }
}
