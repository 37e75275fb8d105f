terraform {
  required_providers {
    tfcoremock = {
      source  = "hashicorp/tfcoremock"
      version = "0.5.0"
    }
  }
}

variable "text" {}

resource "tfcoremock_complex_resource" "a" {
  string = var.text
  object = { list = [{ map = { k = { integer = 3 } } }] }

  list_block {
    set_block {
      bool = true
    }
  }
}

resource "tfcoremock_server" "a" {
  id    = "server"
  image = var.text
  disks = [{ name = "root" }]

  network {
    cidr = "10.0.0.0/8"
  }
}

data "tfcoremock_simple_resource" "a" {
  id = "given"
}

output "found" {
  value = data.tfcoremock_simple_resource.a.string
}
