"""What leaves the page: the link, its QR code, and the code and data to take home."""
