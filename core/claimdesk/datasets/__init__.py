"""The labelled data sets, and what is held out of training."""
