description = "A module with no instances may hold an ephemeral resource."
upstream    = ["hashicorp/terraform#36714", "hashicorp/terraform#36719"]
requires    = "terraform >= 1.10 || tofu >= 1.11"

provider "hashicorp/house" {
  ephemeral "house_key" {
    attribute "cut" { computed = true }
  }
}

apply "build" {
  # Changelog: fixed in 1.11.3.
  known_bug "terraform < 1.11.3" {
    error { summary = "Graph node has invalid dynamic subgraph" }
  }
}
