data "farm_barn" "home" {}

output "sign" {
  value = "to ${data.farm_barn.home.name}"
}
