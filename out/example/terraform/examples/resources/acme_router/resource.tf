resource "acme_router" "example" {
  account = {
    account_number = 1
  }
  location = {
    metro_code = "example"
  }
  name = "example"
  package = {
    code = "BASIC"
  }
}
