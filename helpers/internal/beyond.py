"""What a look beyond the samples found. A result keeps this, and not the user's function."""

from dataclasses import dataclass

import numpy as np

from helpers.internal.arguments import Array

MAX_LOG_MASS = 100  # any more could overflow, and would say nothing new


@dataclass(frozen=True, eq=False)
class Beyond:
    """Points outside the visited region, each of which stands for some volume out there."""

    points: Array
    log_shares: Array  # the log of each one's volume
    log_p: Array  # the target there
    has_looked: bool = True
    mirror: Array | None = None  # an image of the samples that has mass, and that they missed

    def mass(self, log_z: float = 0.0) -> Array:
        """The target's mass at each point, divided by Z."""
        log_mass = self.log_shares + self.log_p - log_z
        return np.exp(np.minimum(log_mass, MAX_LOG_MASS))

    @property
    def peak(self) -> Array:
        """The point at which the target is highest. It is empty if there are no points."""
        if len(self.points) == 0:
            return self.points
        return self.points[self.log_p.argmax()]


NOT_LOOKED = Beyond(np.empty(0), np.empty(0), np.empty(0), has_looked=False)
