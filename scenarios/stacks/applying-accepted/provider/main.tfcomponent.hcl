required_providers {
  corner = { source = "hashicorp/corner", version = "0.1.0" }
}

provider "corner" "main" {
  config {
    token = terraform.applying ? "write" : "read"
  }
}
