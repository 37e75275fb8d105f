removed {
  from = module.shed.corner_thing.lamp

  lifecycle {
    destroy = true
  }

  provisioner "local-exec" {
    when    = destroy
    command = "echo lights-out > ran.txt"
  }
}
