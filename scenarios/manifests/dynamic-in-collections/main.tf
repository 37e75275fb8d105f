resource "corner_manifest" "app" {
  manifest = { metadata = { name = "web" } }
  items    = [1, "two"]
  extras   = { a = { size = 1 }, b = { size = 2 } }

  patch {
    value = 1
  }
  patch {
    value = ["x"]
  }
}
