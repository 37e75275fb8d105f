description = "Every block mode, with computed members. An absent block is null, empty or an object of nulls, by its mode."

apply "create" {
  expect {
    resource "corner_blocks.full" {
      planned = {
        single = { name = "a", id = unknown() }
        list   = [{ name = "b", id = unknown(), secret = null }, { name = null, id = unknown(), secret = null }]
        set    = [{ name = "c", id = unknown() }]
        map    = { key = { name = "d", id = unknown() } }
        group  = { name = "e" }
      }
      applied = { "single.id" = not_null(), set = [{ name = "c", id = not_null() }] }
    }
    resource "corner_blocks.none" {
      applied = { single = null, list = [], set = [], map = {}, group = { name = null } }
    }
  }
}
