resource "terraform_data" "seed" { input = true }
resource "terraform_data" "use" {
  input = length(setproduct(["a"], terraform_data.seed.output ? setsubtract(["b"], ["b"]) : toset(["b"])))
}
