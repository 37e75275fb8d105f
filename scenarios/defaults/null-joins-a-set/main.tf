variable "kite" {
  default = {}
  type = object({
    tail = optional(object({ colour = string, bows = optional(number) }))
  })
}

module "shed" {
  source = "./shed"
  tails  = [var.kite.tail, { colour = "red", bows = 3 }]
}
