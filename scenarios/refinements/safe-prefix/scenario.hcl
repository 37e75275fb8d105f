description = "A safe prefix gives up the letter that a combining mark could change, and keeps `ami-` whole."
requires    = "terraform >= 1.6 || tofu"

apply "combine" {
  expect {
    resource "corner_refined.greeting" {
      planned = { id = unknown({ prefix = "h" }) }
      applied = { id = "hí" }
    }
    resource "corner_refined.image" {
      planned = { id = unknown({ prefix = "ami-" }) }
    }
  }
}
