description = "A sensitive value in the identity of an import block is taken or plainly refused."
upstream    = ["hashicorp/terraform#39013"]
requires    = "terraform >= 1.12"

provider "hashicorp/house" {
  resource "house_attic" {
    identity { attributes = { id = string } }
  }
}

plan "import" {
  # Fixed on the way to 1.16.0 or 1.17.0; the first is assumed.
  # Fixed on the main branch after 1.16 had left it.
  known_bug "terraform < 1.17" {
    error { summary = containing("value has marks") }
  }
}
