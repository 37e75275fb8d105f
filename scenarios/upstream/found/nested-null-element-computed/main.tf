resource "box_crate" "a" {
  locks = [null, {}]
}
