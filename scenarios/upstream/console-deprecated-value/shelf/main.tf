output "wood" {
  value      = "oak"
  deprecated = "Ask the board."
}
