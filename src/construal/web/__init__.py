"""The playground: one page, and the server behind it."""
