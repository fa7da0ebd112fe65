#include "solvers/core/suggest.c" // NOLINT(bugprone-suspicious-include)
