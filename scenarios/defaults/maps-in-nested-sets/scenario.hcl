description = "Maps of strings inside nested sets become objects, and a numeric default agrees with a given string."
upstream    = ["hashicorp/terraform#31978", "hashicorp/terraform#32027"]

apply "send" {
  expect {
    resource "module.estate.corner_echo.seen" {
      applied = {
        value = [
          { plot = "north", beds = [{ crop = "kale", rows = 4 }] },
          { plot = "south", beds = [{ crop = "leek", rows = 4 }, { crop = "pea", rows = 9 }] },
        ]
        type = "set(object({ beds = set(object({ crop = string, rows = number })), plot = string }))"
      }
    }
  }
}
