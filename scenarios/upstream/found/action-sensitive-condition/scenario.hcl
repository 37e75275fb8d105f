description = "The condition of an action trigger may be sensitive."
requires    = "terraform >= 1.14"

provider "hashicorp/house" {
  action "house_ring" {}
}

plan "build" {
  known_bug {
    crash { message = containing("value is marked") }
  }
}
