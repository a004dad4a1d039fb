data "acme_router" "example" {
  name = "example"
}
