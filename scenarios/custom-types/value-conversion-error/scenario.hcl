description = "A modifier that hands back the base type fails the plan's type check, at that node's path."
upstream = [
  "hashicorp/terraform-plugin-framework#754",
  "hashicorp/terraform-plugin-framework#715",
  "hashicorp/terraform-plugin-framework#767",
]

plan "lose_the_type" {
  expect {
    error {
      summary = "Value Conversion Error"
      address = "corner_custom.primitive"
      detail  = "Expected the custom type json, but the plan holds its base type string."
      line    = 3
    }
    error {
      summary = "Value Conversion Error"
      address = "corner_custom.collection"
      line    = 8
    }
    error {
      summary = "Value Conversion Error"
      address = "corner_custom.nested_object"
    }
    call "PlanResourceChange" {
      response = { "diagnostics[0].attribute" = "rule[1]" }
    }
  }
}
