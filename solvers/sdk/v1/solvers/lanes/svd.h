#include "solvers/linear/svd.h"
#include "solvers/search/search.h"

#include "renamed.h"

#define svd_factor(system, search) svd_factor(system, search_progress(search))
