description = "replace_triggered_by may name a resource that has no instances."

# A module's users met it. We know of no report to either engine.
upstream = ["mysticaltech/terraform-hcloud-kube-hetzner#2236"]

apply "create" {
  expect {
    resource "corner_thing.lamp" { action = "create" }
  }

  # A trigger is looked up among the planned changes, and this resource has none.
  known_bug {
    error { summary = "no change found for corner_thing.bell in the root module" }
  }
}
