"""What a student need not read: argument checks, calling their functions, and numerical care."""
