#include "solvers/search/start_table.h"
