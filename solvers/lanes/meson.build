# The lane layer.
