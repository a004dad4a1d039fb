data "acme_routers" "example" {}
