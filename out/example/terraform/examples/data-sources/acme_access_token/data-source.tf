data "acme_access_token" "example" {
  uuid = "00000000-0000-4000-8000-000000000001"
}
