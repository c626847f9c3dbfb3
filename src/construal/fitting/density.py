"""The posterior as a density over unconstrained coordinates, for NumPy and JAX alike."""

import numpy as np

from construal.arrays import Floats
from construal.fitting.coordinates import Pressed, coordinate_for
from construal.fitting.curvature import Curvature
from construal.fitting.likelihood import Likelihood
from construal.fitting.parameters import Parameter
from construal.fitting.scoring import Point, Surface
from construal.rsa.engine.logspace import Array, namespace

PARTICIPANT = "participant"
_PRIOR_WIDTH, _PRIOR_DEGREES = 5, 3


def _log_prior(parameter: Parameter, value: Array) -> Array:
    if parameter.prior is not None:
        return parameter.prior.log_prob(value)
    if parameter.share_of:  # exponential weights make the shares uniform
        return -value
    if np.isfinite(parameter.high - parameter.low):
        return 0 * value
    t = (value - parameter.stated) / (_PRIOR_WIDTH * max(abs(parameter.stated), 1))
    return -(_PRIOR_DEGREES + 1) / 2 * namespace(value).log1p(t**2 / _PRIOR_DEGREES)


class Density:
    """The coordinates are the vector's, then a log spread and the participants' for each effect.

    A participant's effect is added to the unconstrained coordinate. It is normal, and its spread half-normal.
    """

    def __init__(self, surface: Surface, peak: Point, shape: Curvature) -> None:
        self.likelihood, self.vector, self._shape = surface.likelihood, surface.vector, shape
        trials = self.likelihood.trials
        self.effects = [parameter for parameter in self.vector.parameters if parameter.by_participant]
        self.people = len(trials.levels[PARTICIPANT]) if self.effects else 0
        self.size = self.vector.size + len(self.effects) * (1 + self.people)
        errors = shape.errors
        self._coordinates = {
            p.name: coordinate_for(p, peak.numbers[own], errors[own], shape.score[own])
            for p, own in zip(self.vector.parameters, self.vector.places.values(), strict=True)
        }
        slope = self._pooled(peak)[1]
        precision = shape.information * np.outer(slope, slope) + np.eye(self.vector.size) / 2
        self._pressed = [name for name, own in self._coordinates.items() if isinstance(own, Pressed)]
        pressed = np.array([owner.name in self._pressed for owner in self.vector.owners])
        precision[pressed], precision[:, pressed], precision[pressed, pressed] = 0, 0, 1
        self.covariance: Floats = np.linalg.inv(precision)
        """A first guess at the posterior's."""
        self._peak, self._shear = peak.numbers[pressed], np.zeros((pressed.sum(), self.size))
        self._shear[:, : len(slope)] = -(shape.information[pressed] * slope * ~pressed) @ self.covariance
        self._centring, self._spreads = [], []
        if not self.effects:
            return
        variances = [np.diag(self.covariance).copy()]
        jacobian, pull, weight = surface.slopes(peak)
        person = trials.level_of_unit[PARTICIPANT][trials.unit_of]
        for parameter in self.effects:
            own = self.vector.places[parameter.name]
            row = jacobian[self.vector.parameters.index(parameter)] * slope[own].mean()
            score, information = (
                np.bincount(person, part.sum(axis=0)) for part in (row * pull, row**2 * weight)
            )
            # The spread by the method of moments. The more the data say, the more a person is centred.
            variance = np.clip((score**2 - information).sum() / (1e-9 + (information**2).sum()), 1e-4, 1)
            centring = information * variance / (1 + information * variance)
            self._centring.append(centring)
            self._spreads.append(np.log(variance) / 2)
            variances[0][own] += variance / self.people
            variances += [np.array([0.1]), variance**centring * (1 - centring)]
        self.covariance = np.diag(np.concatenate(variances))

    def _pooled(self, point: Point) -> tuple[Floats, Floats]:
        """The coordinates of a point moved off its bounds, and the numbers' derivatives in them."""
        vector = self.vector
        margin = 1 / np.sqrt(np.diag(self._shape.information) + (10 / vector.scale) ** 2)
        numbers = np.clip(point.numbers, vector.low + margin, vector.high - margin)
        z, slope = np.empty(vector.size), np.empty(vector.size)
        for parameter in vector.parameters:
            own = vector.places[parameter.name]
            z[own] = self._coordinates[parameter.name].of(numbers[own])
            slope[own] = np.exp(self._coordinates[parameter.name].value(z[own])[1])
        return z, slope

    def start(self, point: Point, rng: np.random.Generator) -> Floats:
        """Scattered around a maximum, more widely than the posterior is."""
        parts = [z := self._pooled(point)[0]]
        for parameter, centring, spread in zip(self.effects, self._centring, self._spreads, strict=True):
            parts += [np.array([spread]), centring * z[self.vector.places[parameter.name]].mean()]
        root = np.linalg.cholesky(self.covariance) @ rng.uniform(-2, 2, self.size)
        initial_position: Floats = np.concatenate(parts) + root / max(1, abs(root).max())
        return initial_position

    def _sheared(self, z: Array) -> Array:
        """The others follow a pressed number's value, not its coordinate, so that is built into theirs."""
        if not self._pressed:
            return z
        own = [self._coordinates[name].value(z[..., self.vector.places[name]])[0] for name in self._pressed]
        return z + (namespace(z).concat(own, axis=-1) - self._peak) @ self._shear

    def _effect(self, z: Array, parameter: Parameter) -> tuple[Array, Array, Array]:
        """The spread, everyone's effects, and their log prior density."""
        xp, at = namespace(z), self.effects.index(parameter)
        start, centring = self.vector.size + at * (1 + self.people), self._centring[at]
        log_spread, own = z[..., start, None], z[..., start + 1 : start + 1 + self.people]
        mean = z[..., self.vector.places[parameter.name]].mean(axis=-1, keepdims=True)
        standard, spread = (own - centring * mean) * xp.exp(-centring * log_spread), xp.exp(log_spread)
        log_prior = (log_spread - spread**2 / 2).sum() - (standard**2 / 2 + centring * log_spread).sum()
        return spread, spread * standard, log_prior

    def values(self, z: Array, likelihood: Likelihood) -> dict[str, Array]:
        z, values, level_of = self._sheared(z), {}, likelihood.trials.level_of_unit
        for parameter in self.vector.parameters:
            own = z[self.vector.places[parameter.name]]
            own = own[level_of[parameter.by]] if parameter.by else own[0]
            if parameter.by_participant:
                own = own + self._effect(z, parameter)[1][level_of[PARTICIPANT]]
            values[parameter.name] = self._coordinates[parameter.name].value(own)[0]
        return values

    def potential(self, z: Array) -> Array:
        """Minus the log density."""
        total = self.likelihood.total(self.likelihood.predict(self.values(z, self.likelihood)))
        z = self._sheared(z)
        for parameter in self.vector.parameters:
            value, log_slope = self._coordinates[parameter.name].value(z[self.vector.places[parameter.name]])
            total = total + (_log_prior(parameter, value) + log_slope).sum()
        return -total - sum(self._effect(z, parameter)[2] for parameter in self.effects)

    def reported(self, z: Floats) -> tuple[dict[str, Floats], dict[str, Floats]]:
        """From (chains, draws, coordinates): each parameter's draws by level, and by participant too."""
        z, overall, personal = self._sheared(z), {}, {}
        for parameter in self.vector.parameters:
            own = z[..., self.vector.places[parameter.name]]
            overall[parameter.name] = self._coordinates[parameter.name].value(own)[0]
            if parameter.by_participant:
                personal[parameter.name] = self._coordinates[parameter.name].value(
                    own[..., None] + self._effect(z, parameter)[1][..., None, :]
                )[0]
        for draws in overall, personal:
            for share in {parameter.share_of for parameter in self.vector.parameters} - {""}:
                members = [p.name for p in self.vector.parameters if p.share_of == share and p.name in draws]
                total = sum(draws[name] for name in members)
                draws |= {name: draws[name] / total for name in members}
        for parameter in self.effects:
            unit = parameter.scale if np.isinf([parameter.low, parameter.high]).all() else 1
            overall[f"{parameter.name}_sd"] = unit * self._effect(z, parameter)[0]
        return overall, personal
