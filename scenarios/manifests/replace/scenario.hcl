description = "A path inside a dynamic value can force replacement, as far as it exists on both sides."

apply "create" {
  variables = { metadata = { name = "web" } }
}

plan "add_a_namespace" {
  variables = { metadata = { name = "web", namespace = "shop" } }

  expect {
    resource "corner_manifest.app" {
      action        = "replace"
      replace_paths = ["manifest.metadata"]
    }
  }
}

apply "rename" {
  variables = { metadata = { name = "api" } }

  expect {
    resource "corner_manifest.app" {
      action        = "replace"
      replace_paths = ["manifest.metadata.name"]
      planned       = { "object.metadata.uid" = unknown() }
      applied       = { "object.metadata.uid" = not(same_as("create")) }
    }
  }
}
