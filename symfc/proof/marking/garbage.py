"""How often a process of symfc's own looks for garbage."""

import gc


def collect_seldom() -> None:
    """A check keeps most of what it makes, so collecting within one frees little."""
    gc.set_threshold(500_000)
