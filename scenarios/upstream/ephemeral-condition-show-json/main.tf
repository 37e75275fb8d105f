variable "wood" { default = "oak" }

ephemeral "house_key" "a" {
  lifecycle {
    precondition {
      condition     = var.wood == "oak"
      error_message = "The door is not oak."
    }
  }
}
