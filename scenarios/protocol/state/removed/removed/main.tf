removed {
  from = corner_thing.a

  lifecycle {
    destroy = false
  }
}
