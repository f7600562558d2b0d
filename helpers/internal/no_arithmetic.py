"""What happens when an estimate is used as a number or a list, which would lose its error bar."""

from dataclasses import dataclass
from typing import Any, NoReturn

import numpy as np


class NoArithmetic:
    """Refuses arithmetic and unpacking with a message that says what to do, and serves as text."""

    ndim = 0  # tells pandas to keep one whole in a cell

    def _refuse_arithmetic(self, *arguments: Any, **options: Any) -> NoReturn:
        raise TypeError(
            "An estimate is a value with an error bar, and not a plain number. "
            "Calculate with its .value, and its .std_err."
        )

    # Python and NumPy look for a method of each of these names. All get the same refusal.
    __float__ = __int__ = __round__ = __abs__ = __neg__ = _refuse_arithmetic
    __add__ = __sub__ = __mul__ = __truediv__ = __pow__ = __matmul__ = _refuse_arithmetic
    __radd__ = __rsub__ = __rmul__ = __rtruediv__ = __rpow__ = __rmatmul__ = _refuse_arithmetic
    __lt__ = __le__ = __gt__ = __ge__ = __array_ufunc__ = _refuse_arithmetic

    def __iter__(self) -> NoReturn:
        # If it could be looped over, matplotlib would take an estimate for a list of labels.
        raise TypeError(
            "An estimate cannot be unpacked or looped over. Its numbers are .value and .std_err, "
            "and indexing picks one of several quantities, as in estimate[0]."
        )

    def __len__(self) -> NoReturn:
        raise TypeError("An estimate has no length. For several, use len(estimate.value).")

    def __bool__(self) -> bool:
        return True  # without this, `if estimate:` would ask for its length

    def __array__(self, dtype: Any = None, copy: Any = None) -> Any:
        """NumPy will not make text of anything that can be indexed, so it is given a stand-in.

        That is what lets plt.hist(x, label=estimate) work.
        """
        stand_in = np.empty((), dtype=object)
        stand_in[()] = Label(str(self))
        return stand_in


@dataclass(frozen=True, repr=False)
class Label(NoArithmetic):
    """The text of an estimate."""

    text: str

    def __repr__(self) -> str:
        return self.text
