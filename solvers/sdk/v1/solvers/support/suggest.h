#include "solvers/core/suggest.h"
