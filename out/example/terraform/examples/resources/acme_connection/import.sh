terraform import acme_connection.example '<uuid>'
