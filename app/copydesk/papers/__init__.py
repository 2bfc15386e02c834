"""Repeats the experiments of the two papers, with the families and classifiers that the service uses."""
