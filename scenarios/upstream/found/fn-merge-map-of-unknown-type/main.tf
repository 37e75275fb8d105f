resource "terraform_data" "seed" { input = jsonencode(1) }
resource "terraform_data" "use" { input = merge(tomap({}), tomap({ oak = jsondecode(terraform_data.seed.output) })) }
