# Plugins that wrap other people's solvers.
