description = "A dynamic block over an unknown makes the whole collection of blocks unknown."

apply "create" {
  expect {
    resource "corner_blocks.a" {
      planned = { list = unknown(), set = unknown() }
      applied = {
        list = [including({ name = "a" }), including({ name = "b" })]
        set  = [{ name = "a", id = not_null() }, { name = "b", id = not_null() }]
      }
    }
  }
}
