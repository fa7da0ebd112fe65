#include "solvers/search/schedule.h"

#include "renamed.h"
