run "sign" {
  command = plan

  override_data {
    target = data.farm_barn.home
    values = { name = "the red barn" }
  }
}
