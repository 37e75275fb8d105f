description = "Engines before 1.6 read a refined unknown as a plain one, and so hold nobody to a promise."
requires    = "terraform < 1.6"

apply "break" {
  expect {
    call "PlanResourceChange" {
      response = { "planned_state.id" = unknown({ not_null = true, prefix = "ami-" }) }
    }
    resource "corner_refined.liar" {
      planned = { id = unknown({ not_null = false, prefix = null }) }
      applied = { id = "vol-1", number = 0, list = null }
    }
  }
}
