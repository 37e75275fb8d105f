terraform {
  required_providers {
    corner = { source = "hashicorp/corner" }
  }
}

import {
  to = corner_user.a
  id = "other/third"
}
