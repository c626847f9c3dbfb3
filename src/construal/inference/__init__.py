"""From premises and questions to answers, by way of the prover and the sampler."""
