description = "The schema or the configuration can make a value sensitive. One such element covers a whole set."

apply "create" {
  expect {
    resource "corner_types.a" {
      applied = {
        secret = sensitive("by the schema")
        string = sensitive("by the configuration")
        map    = { open = not(sensitive(anything())), closed = sensitive("in a map") }
        set    = sensitive([1, 2])
      }
    }
    resource "corner_blocks.a" {
      planned = { "list[0].secret" = sensitive("in a block"), "list[0].name" = not(sensitive(anything())) }
    }
    text {
      matches = all_of(containing("in plain sight"), not(matching("by the|in a map|in a block")))
    }
  }
}
