resource "acme_access_token" "example" {
  purpose = "example"
}
