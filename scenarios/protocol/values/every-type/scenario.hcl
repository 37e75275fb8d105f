description = "Every attribute type survives plan, apply and state, and empty is never null."

apply "create" {
  expect {
    resource "corner_types.a[\"full\"]" {
      applied = {
        bool  = true, number = -1.5, string = "a", list = ["b", "a", "b"], set = [1, 2], map = { "a b" = "1" }
        tuple = ["a", 1], object = { name = "a", size = 1 }, dynamic = [1, "a"]
      }
    }
    resource "corner_types.a[\"empty\"]" {
      applied = {
        bool  = false, number = 0, string = "", list = [], set = [], map = {}
        tuple = [null, null], object = { name = null, size = null }, dynamic = {}
      }
    }
    resource "corner_types.null" {
      applied = {
        bool  = null, number = null, string = null, list = null, set = null, map = null
        tuple = null, object = null, dynamic = null
      }
    }
    resource "data.corner_types.a" {
      applied = { set = [1, 2], map = {}, list = null }
    }
  }
}
