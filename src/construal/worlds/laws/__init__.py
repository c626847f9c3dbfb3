"""Laws: premises about how things generally are, compiled into a Bayesian network that generates worlds."""
