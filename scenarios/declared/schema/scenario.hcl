description = "A declared resource plans its defaults, modifiers and promises, and settles."

provider "acme/box" {
  config {
    attribute "region" { required = true }
  }

  resource "box_crate" {
    attribute "name" {
      required         = true
      requires_replace = true
    }
    attribute "size" {
      type    = number
      default = 1
    }
    attribute "policy" { custom_type = "json" }
    attribute "token" {
      computed              = true
      sensitive             = true
      use_state_for_unknown = true
    }
    attribute "etag" { computed = true }
    attribute "owner" {
      computed = true
      applied  = "root"
    }
    attribute "kind" {
      computed = true
      planned  = "crate"
    }
    attribute "label" { requires_replace = "if_removed" }
    block "rule" {
      nesting = "set"
      attribute "port" { type = number }
      attribute "protocol" { default = "tcp" }
    }
    block "lid" {
      nesting = "single"
      attribute "shut" { type = bool }
    }
    block "shelf" {
      nesting = "map"
      attribute "load" { type = tuple([number, string]) }
    }
    block "limits" {
      nesting = "group"
      attribute "extra" { type = any }
    }

    read = { policy = "{ \"a\" : 1.0 }" }
  }
}

variables = { name = "a", size = null, label = "x" }

apply "create" {
  expect {
    resource "box_crate.a" {
      action  = "create"
      planned = { id = unknown(), size = 1, kind = "crate", owner = unknown(), lid = null, limits = { extra = null } }
      applied = {
        owner  = "root"
        token  = sensitive(not_null())
        policy = "{\"a\":1}"
        rule   = [{ port = 80, protocol = "tcp" }, { port = 53, protocol = "udp" }]
        shelf  = { top = { load = [2, "kg"] } }
      }
    }
    call "ConfigureProvider" { request = { "config.region" = "north" } }
  }
}

apply "update" {
  variables = { size = 2, label = "y" }

  expect {
    resource "box_crate.a" {
      action  = "update"
      planned = { id = same_as("create"), token = same_as("create"), etag = unknown() }
      applied = { etag = not(same_as("create")) }
    }
  }
}

plan "replace" {
  variables = { name = "b", size = 2, label = null }

  expect {
    resource "box_crate.a" {
      action        = "replace"
      replace_paths = ["label", "name"]
    }
  }
}
