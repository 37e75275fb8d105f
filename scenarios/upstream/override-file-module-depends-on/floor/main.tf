variable "rooms" { default = 1 }
