"""Standard normal vectors under constraints and weights, with error estimates."""
