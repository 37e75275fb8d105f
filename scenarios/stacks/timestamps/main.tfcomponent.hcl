component "c" {
  source = "./modules/clock"
  inputs = { x = plantimestamp() }
}

component "late" {
  source = "./modules/number"
  inputs = { x = length(timestamp()) }
}

output "agreed" {
  type = map(bool)
  value = {
    through_input = component.c.o == plantimestamp()
    in_module     = component.c.inner == plantimestamp()
    recent        = timecmp(plantimestamp(), "2020-01-01T00:00:00Z") == 1
  }
}

output "length" {
  type  = string
  value = component.late.o
}
