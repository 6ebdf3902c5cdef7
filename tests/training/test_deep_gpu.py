"""What a GPU computes, against the CPU."""

import dataclasses

import numpy as np
import pytest
import torch

from rlgo.memory.network import SHIPPED, load_network
from rlgo.training.deep import learner
from rlgo.training.deep.export import restore
from rlgo.training.deep.gpu import seated
from rlgo.training.deep.growth import grown
from rlgo.training.deep.network import Network
from tests.training.test_deep_parts import answers_of, played

pytestmark = [
    pytest.mark.gpu,
    pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU"),
]


@pytest.fixture(scope="module")
def batches():
    return [played(load_network(SHIPPED), size) for size in (5, 9)]


def test_graphs_follow_new_weights_sizes_and_counts(batches):
    trained = restore(load_network(SHIPPED))
    for network in (Network(trained.architecture), trained):
        evaluator = seated(network, 0)
        for batch in batches:
            for rows in (slice(None), slice(3, 8), slice(1)):
                found = evaluator(batch.planes[rows], batch.komi[rows])
                for ours, theirs in zip(found, answers_of(network, batch), strict=True):
                    np.testing.assert_allclose(ours, theirs[rows], atol=0.06, rtol=0.02)


def test_replayed_steps_learn_as_the_cpu_does(batches, monkeypatch):
    def losses():
        student = learner.Learner(restore(load_network(SHIPPED)), learner.Descent())
        return student.learn(batches * 10, 10_000).sum(1)

    found = losses()
    monkeypatch.setattr(learner, "best_device", lambda: torch.device("cpu"))
    expected = losses()
    assert expected[-2:].sum() < expected[:2].sum() - 0.5
    np.testing.assert_allclose(found, expected, atol=0.06)


def test_a_network_on_the_gpu_grows(batches):
    small = restore(load_network(SHIPPED))
    expected = answers_of(small, batches[0])
    wider = dataclasses.replace(small.architecture, channels=small.architecture.channels + 16)
    found = answers_of(grown(small.cuda(), wider), batches[0])
    for ours, theirs in zip(found, expected, strict=True):
        np.testing.assert_allclose(ours, theirs, atol=1e-3)
