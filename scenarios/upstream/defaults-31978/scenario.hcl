description = "A default fills in some elements of a nested set while others give the value as a string."
upstream    = ["hashicorp/terraform#31978", "hashicorp/terraform#32027"]
requires    = "terraform >= 1.3 || tofu"

apply "convert" {
  expect {
    output "result" {
      applied = [
        { plot = "north", beds = [{ crop = "kale", rows = 4 }] },
        { plot = "south", beds = [{ crop = "leek", rows = 4 }, { crop = "pea", rows = 9 }] },
      ]
      type    = set(object({ plot = string, beds = set(object({ crop = string, rows = number })) }))
    }
  }

  # Read from the history of the source, not measured: the oldest release that was run is 1.3.9.
  known_bug "terraform < 1.3.4" {
    crash {}
  }
}
