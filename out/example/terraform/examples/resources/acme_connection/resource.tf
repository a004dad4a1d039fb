resource "acme_router" "for_connection" {
  account = {
    account_number = 4100
  }
  location = {
    metro_code = "AM"
  }
  name = "lab"
  package = {
    code = "BASIC"
  }
}

resource "acme_connection" "example" {
  bandwidth = 50
  name      = "example"
  router = {
    uuid = acme_router.for_connection.uuid
  }
}
