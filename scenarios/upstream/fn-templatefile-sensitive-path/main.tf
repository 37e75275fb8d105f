output "result" {
  value     = templatefile(sensitive("sign.tftpl"), {})
  sensitive = true
}
