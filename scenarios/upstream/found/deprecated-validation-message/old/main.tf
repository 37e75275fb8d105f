output "reason" {
  value      = "It has expired."
  deprecated = "Use another."
}
