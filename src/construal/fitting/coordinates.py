"""Maps from the real line onto a parameter's range, for NumPy and JAX alike."""

from dataclasses import dataclass

import numpy as np

from construal.arrays import Floats
from construal.fitting.parameters import Parameter
from construal.rsa.engine.logspace import Array, namespace


def _softplus(z: Array) -> Array:
    return namespace(z).logaddexp(0.0, z)


@dataclass(frozen=True)
class Coordinate:
    """The usual map: a logarithm from one bound, or a logit between two."""

    parameter: Parameter

    def value(self, z: Array) -> tuple[Array, Array]:
        """The parameter's value, and the logarithm of its derivative in `z`."""
        xp, low, high = namespace(z), self.parameter.low, self.parameter.high
        if self.parameter.share_of:  # a weight, which the engine divides by the sum
            return xp.exp(z), z
        if np.isfinite(high - low):
            log_share = -_softplus(-z)
            return low + (high - low) * xp.exp(log_share), 2 * log_share - z + np.log(high - low)
        if np.isfinite(low) or np.isfinite(high):
            return low + xp.exp(z) if np.isfinite(low) else high - xp.exp(-z), z if np.isfinite(low) else -z
        return self.parameter.scale * z, 0 * z + np.log(self.parameter.scale)

    def of(self, value: Floats) -> Floats:
        """By bisection, since every map rises."""
        low, high = np.full(value.shape, -50.0), np.full(value.shape, 50.0)
        with np.errstate(over="ignore"):
            for _ in range(110):
                above = self.value(np.sinh(middle := (low + high) / 2))[0] > value
                low, high = np.where(above, low, middle), np.where(above, middle, high)
        return np.asarray(np.sinh(low))


@dataclass(frozen=True)
class Pressed(Coordinate):
    """For a posterior that is pressed against a bound, such as that of a cost whose best value is 0.

    A logarithm would make a wall at which steps diverge. This map takes a standard normal to nearly the
    density exp(-decay · d - (d / error)² / 2), where d is the distance from the bound.
    """

    upper: bool
    decay: float
    error: float

    def value(self, z: Array) -> tuple[Array, Array]:
        xp, low, high = namespace(z), self.parameter.low, self.parameter.high
        root = xp.sqrt(2.56 + z**2 / 4)
        logit = (-z if self.upper else z) * root  # of the normal distribution function, nearly
        exponent = _softplus(logit)
        rate = xp.sqrt(self.decay**2 + 2 * exponent / self.error**2)
        distance = 2 * exponent / (self.decay + rate)
        log_slope = logit - exponent + xp.log((root + z**2 / (4 * root)) / rate)
        if np.isfinite(span := high - low):
            distance, log_slope = -span * xp.expm1(-distance / span), log_slope - distance / span
        return high - distance if self.upper else low + distance, log_slope


def coordinate_for(parameter: Parameter, estimates: Floats, errors: Floats, score: Floats) -> Coordinate:
    """`errors` are standard errors, which are infinite where the data do not identify the number."""
    if not parameter.share_of and not parameter.by_participant and errors.max() < parameter.scale:
        for upper, gaps in (False, estimates - parameter.low), (True, parameter.high - estimates):
            if (gaps < 2 * errors).any():
                return Pressed(
                    parameter, upper, float(np.median(abs(score) + 0.5 / errors)), float(np.median(errors))
                )
    return Coordinate(parameter)
