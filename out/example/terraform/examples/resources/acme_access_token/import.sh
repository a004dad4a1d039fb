terraform import acme_access_token.example '<uuid>'
