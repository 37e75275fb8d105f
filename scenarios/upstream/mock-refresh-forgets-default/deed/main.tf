variable "plot" {
  validation {
    condition     = var.plot == "P-7"
    error_message = "The plot is not ours."
  }
}
