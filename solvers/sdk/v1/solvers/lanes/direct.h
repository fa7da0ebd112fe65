#include "solvers/search/direct.h"

#include "renamed.h"
