output "phrase" {
  value     = "marmalade"
  sensitive = true
}
