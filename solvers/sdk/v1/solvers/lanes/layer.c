#include "solvers/sdk/layer.c" // NOLINT(bugprone-suspicious-include)
