terraform {
  required_providers {
    cloud = {
      source  = "example/cloud"
      version = "~> 4.0"
    }
  }
}

variable "image" {}
variable "tags" {}

provider "cloud" {
  region = "north"
}

data "cloud_zones" "all" {}

resource "cloud_server" "a" {
  image = var.image
  zone  = data.cloud_zones.all.names[2]
  tags  = var.tags
}
