# Solvers for robot arms and legs.
