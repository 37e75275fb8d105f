description = "A destroy does not try to import an object that an earlier destroy has deleted."
upstream    = ["hashicorp/terraform#35151"]
requires    = "terraform >= 1.5 || tofu"

provider "hashicorp/shop" {
  resource "shop_shelf" {}
}

apply "import" {}

destroy "upper" {
  target = ["shop_shelf.upper"]
}

destroy "rest" {
  provider "hashicorp/shop" {
    resource "shop_shelf" { import = null }
  }

  expect {
    resource "shop_shelf.lower" { action = "delete" }
  }

  # Measured up to 1.8.5, and gone in 1.9.8.
  known_bug "terraform < 1.9" {
    error { summary = "Import returned no resources" }
  }
}
