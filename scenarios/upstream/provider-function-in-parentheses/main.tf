terraform {
  required_providers {
    house = { source = "hashicorp/house" }
  }
}

output "result" { value = (provider::house::street()) }
