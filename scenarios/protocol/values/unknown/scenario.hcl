description = "Every type can be unknown, as a whole or inside. A set shrinks when its unknowns turn out equal."

apply "create" {
  expect {
    resource "corner_types.whole" {
      planned = {
        bool  = unknown(), number = unknown(), string = unknown(), list = unknown(), set = unknown(), map = unknown()
        tuple = unknown(), object = unknown(), dynamic = typed(list(string), unknown())
      }
      applied = { bool = true, list = ["a"], set = [0], tuple = ["a", 1], object = { name = "a", size = 1 } }
    }
    resource "corner_types.inside" {
      planned = {
        list  = ["x", unknown()], set = [1, unknown(), unknown()], map = { k = unknown() }
        tuple = ["x", unknown()], object = { name = "x", size = unknown() }
      }
      applied = { set = [1] }
    }
  }
}
