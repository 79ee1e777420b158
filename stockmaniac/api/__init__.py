"""What a plugin needs to offer routes under /api/v1/. The api plugin serves them."""
