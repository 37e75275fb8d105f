variable "metric" {
  type = number
}

resource "corner_custom" "a" {
  route {
    via = "192.0.2.1"
  }
  route {
    via  = "192.0.2.1"
    zone = "Edge"
  }
  route {
    via    = "192.0.2.2"
    metric = var.metric
  }
}
