#include "solvers/search/start_table.c" // NOLINT(bugprone-suspicious-include)
