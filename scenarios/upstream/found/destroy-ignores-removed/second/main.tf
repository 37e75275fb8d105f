removed {
  from = terraform_data.heirloom

  lifecycle {
    destroy = false
  }
}
