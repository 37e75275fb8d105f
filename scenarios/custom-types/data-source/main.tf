data "corner_custom" "a" {
  address = "0:0:0:0:0:0:0:1"
}

output "spellings" {
  value = [data.corner_custom.a.address, data.corner_custom.a.remote.address]
}
