"""Training of the deep player: self-play, replay, the learner, and the run that joins them."""
