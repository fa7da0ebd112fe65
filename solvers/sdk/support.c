/* What the lane layer needs beside the public library. A plugin compiles it once. */
// NOLINTBEGIN(bugprone-suspicious-include)
#include "solvers/core/error.c"
#include "solvers/search/seeds.c"
#include "solvers/search/start_table.c"
// NOLINTEND(bugprone-suspicious-include)
