output "lit" {
  value      = true
  deprecated = "Use another."
}
