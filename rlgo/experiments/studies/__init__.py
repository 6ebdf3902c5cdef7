"""One module for each experiment. Those that start with an underscore hold what several share."""
