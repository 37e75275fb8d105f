description = "After their modifiers ran, a list, a set, a map and an object still absorb a respelling."
upstream    = ["hashicorp/terraform-plugin-framework#715", "hashicorp/terraform-plugin-framework#754"]

apply "create" {
  expect {
    resource "corner_custom.a" {
      applied = {
        aliases   = ["One", null, "TWO"]
        peers     = ["0:0:0:0:0:0:0:9", "0::1", "192.0.2.1"]
        documents = { first = "[ 1 ]" }
        window    = { from = "2030-01-01T01:00:00+01:00", to = null }

        remote = including({
          aliases   = ["one", null, "two"]
          peers     = ["::9", "::1", "192.0.2.1"]
          documents = { first = "[1]" }
          window    = { from = "2030-01-01T00:00:00Z", to = null }
        })
      }
    }
  }
}
