"""The back ends. Each is a `Backend`: it answers the queries that it can, and leaves the rest to the next."""
