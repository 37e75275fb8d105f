description = "The remote side respells each of the four custom types, and state keeps the configured spelling."
upstream    = ["hashicorp/terraform-plugin-framework#754"]

apply "create" {
  expect {
    resource "corner_custom.a" {
      applied = {
        name    = "Web"
        address = "2001:0DB8:0:0:0:0:0:0002"
        expires = "2030-01-01T01:00:00+01:00"
        policy  = "{ \"b\": 1.0, \"a\": [] }"

        remote = including({
          name    = "web"
          address = "2001:db8::2"
          expires = "2030-01-01T00:00:00Z"
          policy  = "{\"a\":[],\"b\":1}"
        })
      }
    }
  }
}
