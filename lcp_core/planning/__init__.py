"""From `-f` to a plan: the features that were chosen, bound to their resources, and their inputs."""
