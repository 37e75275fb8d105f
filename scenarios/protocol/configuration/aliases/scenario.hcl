description = "Each provider configuration is an instance of its own, also when it is passed to a module."

apply "create" {
  expect {
    resource "corner_settings.default" {
      applied = { label = "default" }
    }
    resource "corner_settings.other" {
      applied = { label = "other" }
    }
    resource "module.child.data.corner_settings.passed" {
      applied = { label = "other" }
    }
  }
}
