# Solvers for characters.
