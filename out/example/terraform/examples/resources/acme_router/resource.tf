resource "acme_router" "example" {
  name = "example"
}
