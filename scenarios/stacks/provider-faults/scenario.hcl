description = "A stack survives a declared provider that fails to start, dies or defers, and applies once it behaves."

provider "acme/box" {
  resource "box_crate" {
    attribute "size" {
      type    = number
      default = 0.1
    }
  }
}

validate "never-starts" {
  provider "acme/box" {
    fault "Handshake" {
      phase = "validate"
      die   = true
    }
  }

  expect {
    crash { phase = "validate" }
  }
}

plan "no-schema" {
  provider "acme/box" {
    fault "GetProviderSchema" { die = true }
  }

  expect {
    crash { phase = "plan" }
  }
}

apply "dies" {
  provider "acme/box" {
    fault "ApplyResourceChange" { die = true }
  }

  expect {
    crash { phase = "apply" }
    resource "component.c.box_crate.a" { absent = true }
  }
}

apply "defers-once" {
  rounds = 3

  provider "acme/box" {
    fault "PlanResourceChange" {
      nth   = 1
      defer = "absent_prereq"
    }
  }

  expect {
    rounds = 2

    resource "component.c.box_crate.a" {
      deferred = "absent_prereq"
      applied  = { size = 0.1 }
    }
  }
}
