resource "acme_router" "example" {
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
