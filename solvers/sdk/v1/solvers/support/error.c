#include "solvers/core/error.c" // NOLINT(bugprone-suspicious-include)
