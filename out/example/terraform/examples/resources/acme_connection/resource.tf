resource "acme_connection" "example" {
  bandwidth = 50
  name      = "example"
  router = {
    uuid = "00000000-0000-4000-8000-000000000001"
  }
}
