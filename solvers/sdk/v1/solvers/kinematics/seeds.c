#include "solvers/search/seeds.c" // NOLINT(bugprone-suspicious-include)
