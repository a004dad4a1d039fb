terraform {
  required_providers {
    acme = {
      source = "example.com/acme/acme"
    }
  }
}

variable "acme_token" {
  type      = string
  sensitive = true
}

provider "acme" {
  token = var.acme_token
}
