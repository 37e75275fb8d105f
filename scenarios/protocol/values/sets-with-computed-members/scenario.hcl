description = "When a set of objects changes, the elements that stay keep their computed members."

apply "create" {
  variables = { names = ["gone", "kept"] }
}

apply "change" {
  variables = { names = ["kept", "new", "newer"] }

  expect {
    resource "corner_blocks.a" {
      planned = {
        set = [{ name = "kept", id = not_null() }, { name = "new", id = unknown() }, { name = "newer", id = unknown() }]
      }
    }
    output "kept" { applied = same_as("create") }
  }
}
