description = "What yamldecode makes of a document reaches the provider unchanged: tuples of unlike objects, nulls and all."

apply "create" {
  expect {
    resource "corner_manifest.app" {
      applied = {
        "object.metadata.labels" = typed(object({}), {})
        "object.spec" = {
          headless = true
          version  = "1.10"
          weight   = 0.1
          selector = null
          ports = typed(
            tuple([object({ port = number }), object({ port = number, name = string })]),
            [{ port = 80 }, { port = 443, name = "tls" }],
          )
        }
      }
    }
  }
}
