ephemeral "box_pass" "a" {
  grants = [{ code = sensitive("sesame") }]
}
