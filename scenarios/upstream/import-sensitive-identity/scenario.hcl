description = "A sensitive value in the identity of an import block is taken or plainly refused."
upstream    = ["hashicorp/terraform#39013"]
requires    = "terraform >= 1.12"

provider "hashicorp/house" {
  resource "house_attic" {
    identity { attributes = { id = string } }
  }
}

# Under `-json` it is an error about marks, and no crash.
command "plan" {
  args = ["plan"]

  # Fixed on the main branch after 1.16 had left it.
  known_bug "terraform < 1.17" {
    crash { message = containing("value is marked") }
  }
}
