"""The prediction package's two hot paths, each beside the same work in a plain Python loop."""

import math
import operator
from collections.abc import Callable, Iterator

from rlgo.benchmarks.measure import Measurement, rates
from rlgo.prediction import LOOK, Compass, Experience, HalfMoon, TDNetwork, Tracking, outcomes

# Figure 3.3's protocol, and one run in the compass world.
_LOOK_CHANCES, _STEP_SIZES = (0.8, 0.5, 0.2), [2.0**power for power in range(-8, 7)]
_PROTOCOL_LOOKS, _COMPASS_STEPS = 270_000_000, 250_000


def plain_tracking(bits: list[bool], step_size: float) -> float:
    """The tracking learner's mean loss."""
    weight = loss = 0.0
    for bit in bits:
        loss += math.log1p(math.exp(-weight if bit else weight))
        weight += step_size * (bit - 1 / (1 + math.exp(-weight)))
    return loss / len(bits)


def plain_network(network: TDNetwork, experience: Experience) -> list[float]:
    """The last answers of a fresh network like this one, which has options, after learning."""
    tables, (blocks, nodes, width) = network.tables, network.weights.shape
    accepts, ends, wanted = tables.accepts.tolist(), tables.ends.tolist(), tables.wanted.tolist()
    weights = [[0.0] * (blocks * width) for _ in range(nodes)]
    traces = [[0.0] * (blocks * width) for _ in range(nodes)]
    y, x, block = [0.0] * nodes, [0.0] * width, slice(width)
    steps = zip(experience.actions.tolist(), experience.observations.tolist(), strict=True)
    for action, seen in steps:
        new_x = [1.0, *(float(each == seen) for each in range(width - nodes - 1)), *y]
        new_block = slice(action * width, (action + 1) * width)
        new_y = [
            min(max(sum(map(operator.mul, w[new_block], new_x, strict=True)), 0), 1)
            for w in weights
        ]
        for i, target in enumerate(tables.targets.tolist()):
            if not accepts[i][action]:
                traces[i] = [0.0] * (blocks * width)
                continue
            beta, z = ends[i][seen], wanted[i][seen] if target < 0 else new_y[target]
            change = network.step_size * (beta * z + (1 - beta) * new_y[i] - y[i])
            kept = network.trace_decay * (1 - beta)
            traces[i][block] = map(operator.add, traces[i][block], x, strict=True)
            weights[i] = [w + change * e for w, e in zip(weights[i], traces[i], strict=True)]
            traces[i] = [kept * e for e in traces[i]]
        y, x, block = new_y, new_x, new_block
    return y


def _half_moon(compiled: bool, looks: int) -> Callable[[], int]:
    worlds = [HalfMoon(look) for look in _LOOK_CHANCES]

    def work() -> int:
        for world in worlds:
            targets, when = outcomes(LOOK, world.sample_looks(looks, seed=0))
            bits = targets[when]
            for step_size in _STEP_SIZES:
                if compiled:
                    Tracking(step_size).learn(bits).losses.mean()
                else:
                    plain_tracking(bits.tolist(), step_size)
        return len(worlds) * len(_STEP_SIZES) * looks

    return work


def _compass(learn: Callable[[TDNetwork, Experience], object], steps: int) -> Callable[[], int]:
    world = Compass()
    network = TDNetwork(world.questions(), world.alphabet, step_size=0.02)

    def work() -> int:
        learn(network, world.sample(steps, seed=0))
        return steps

    return work


def measure(seconds: float) -> Iterator[Measurement]:
    """Both rates include the simulation of the world."""
    looks, plain = rates([_half_moon(True, 50_000), _half_moon(False, 5000)], seconds)
    note = f"{looks / plain:.0f}× plain Python; Figure 3.3 in {_PROTOCOL_LOOKS / looks:.1f} s"
    yield Measurement("Half-Moon tracking", looks, "looks/s", note)

    steps, plain = rates([_compass(TDNetwork.learn, 20_000), _compass(plain_network, 100)], seconds)
    note = f"{steps / plain:.0f}× plain Python; a run in {_COMPASS_STEPS / steps:.1f} s"
    yield Measurement("compass TD network", steps, "steps/s", note)
