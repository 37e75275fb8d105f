variable "ticket" {
  validation {
    condition     = var.ticket.valid
    error_message = var.ticket.reason
  }
}
