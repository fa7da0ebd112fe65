#include "solvers/linear/damped.h"

#include "renamed.h"

#define damped_step(system, search) damped_step(system, search_progress(search))
