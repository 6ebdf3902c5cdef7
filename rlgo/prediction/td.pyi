from typing import final

import numpy as np
from numpy.typing import NDArray

from rlgo.prediction.checks import Codes, Flags, Floats
from rlgo.prediction.network import Activity, TDNetwork
from rlgo.prediction.questions import QuestionNetwork

def mark_endings(questions: QuestionNetwork, actions: Codes, seen: Codes, ended: Flags) -> None: ...
def mark_searches(found: Flags, places: Codes, visitor: NDArray[np.intp], ended: Flags) -> None: ...

@final
class Stepper:
    def __init__(self, network: TDNetwork, activity: Activity) -> None: ...
    def run(self, actions: Codes, seen: Codes, learns: bool, record: Floats | None) -> None: ...
