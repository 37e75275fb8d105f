description = "A provider defers a resource whose configuration is unknown, and the second round creates it."

apply "converge" {
  rounds = 5

  expect {
    rounds = 2

    resource "component.c.corner_deferred.t" {
      deferred = "resource_config_unknown"
      applied  = { defer = false }
    }
  }
}
