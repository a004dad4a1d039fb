"""Fractions that remember how they were written."""


class Decimal(float):
    """Keeps `1.10` from becoming "1.1" where a spec meant a string and left out the quotes."""

    written: str

    def __new__(cls, written: str) -> "Decimal":
        number = super().__new__(cls, written)
        number.written = str(written)
        return number
