mock_provider "house" {
  mock_data "house_plot" {
    defaults = { number = "P-7" }
  }
}

run "build" {}
