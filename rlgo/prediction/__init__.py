"""Online prediction: the learners, worlds and TD networks of Koop's thesis. No Go is involved."""

from rlgo.prediction.experience import Alphabet, Experience
from rlgo.prediction.learners import (
    IDBD,
    Converging,
    History,
    LearnedDecay,
    Learner,
    Tracking,
    Transient,
)
from rlgo.prediction.network import TDNetwork
from rlgo.prediction.oracles import (
    bayes_answers,
    bayes_losses,
    memoryless_answers,
    rmse,
    true_answers,
)
from rlgo.prediction.questions import Option, Outcomes, Question, ask, outcomes, search_outcomes
from rlgo.prediction.worlds.base import World
from rlgo.prediction.worlds.grids import BitToBit, Compass, Pose
from rlgo.prediction.worlds.half_moon import LOOK, HalfMoon, Incoherent
from rlgo.prediction.worlds.objects import (
    Configural,
    Existence,
    Permanence,
    Persistence,
    Predictive,
)

__all__ = [
    "IDBD",
    "LOOK",
    "Alphabet",
    "BitToBit",
    "Compass",
    "Configural",
    "Converging",
    "Existence",
    "Experience",
    "HalfMoon",
    "History",
    "Incoherent",
    "LearnedDecay",
    "Learner",
    "Option",
    "Outcomes",
    "Permanence",
    "Persistence",
    "Pose",
    "Predictive",
    "Question",
    "TDNetwork",
    "Tracking",
    "Transient",
    "World",
    "ask",
    "bayes_answers",
    "bayes_losses",
    "memoryless_answers",
    "outcomes",
    "rmse",
    "search_outcomes",
    "true_answers",
]
