terraform import acme_router.example '<uuid>'
