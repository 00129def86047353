"""The part that each quantity plays.

Each module builds on the one before: `graph`, `leaves`, `weighing`, `outputs`.
"""

from symfc.proof.bind.forward.roles.graph import base
from symfc.proof.bind.forward.roles.outputs import Roles, Unit

__all__ = ["Roles", "Unit", "base"]
