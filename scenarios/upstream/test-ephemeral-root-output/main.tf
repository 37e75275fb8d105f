output "phrase" {
  value     = "marmalade"
  ephemeral = true
}
