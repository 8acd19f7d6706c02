"""A method that misbehaves to order. Workers import it from here."""

import os
import signal
import time
from dataclasses import dataclass
from pathlib import Path

from dacli.core.errors import SolverError
from dacli.core.params import param
from dacli.methods import Method
from dacli.methods.none import NoAdaptation


@dataclass(frozen=True, kw_only=True)
class Faulty(Method):
    name = "faulty"

    fault: str = param("none", "raise, die, hang or none.")
    until: str = param("-", "A file whose existence ends the fault.")

    def adapt(self, task):
        cure = Path(self.until)
        if self.fault == "raise" and not cure.exists():
            raise SolverError("no solution")
        if self.fault == "die" and not cure.exists():
            os.kill(os.getpid(), signal.SIGKILL)
        if self.fault == "hang" and not cure.exists():
            if cure.is_absolute():
                cure.with_name(f"hanging-{os.getpid()}").touch()
            while not cure.exists():
                time.sleep(0.02)
        return NoAdaptation().adapt(task)
