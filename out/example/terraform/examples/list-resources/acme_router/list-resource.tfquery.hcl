list "acme_router" "example" {
  provider = acme
}
