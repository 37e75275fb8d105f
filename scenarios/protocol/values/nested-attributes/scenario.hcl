description = "Every mode of nested attribute: full, empty, null and unknown."

apply "create" {
  expect {
    resource "corner_nested.full" {
      planned = {
        single = { name = "a", id = unknown() }
        list   = [{ name = "b", id = unknown(), secret = sensitive("s") }, { name = null, id = unknown(), secret = null }]
        set    = [{ name = "c", id = unknown() }]
        map    = { key = { name = "d", id = unknown() } }
      }
    }
    resource "corner_nested.empty" {
      applied = { single = { name = null, id = not_null() }, list = [], set = [], map = {} }
    }
    resource "corner_nested.null" {
      applied = { single = null, list = null, set = null, map = null }
    }
    resource "corner_nested.unknown" {
      planned = { list = unknown() }
      applied = { list = [{ name = "e", id = not_null(), secret = null }] }
    }
  }
}
