description = "A promise makes a precondition fail at plan, before anything is created."
upstream    = ["hashicorp/terraform#30937"]

plan "early" {
  expect {
    error {
      summary = "Resource precondition failed"
      detail  = "That is no image."
    }
  }

  expect "terraform < 1.6" {
    changes { create = 2 }
  }
}
