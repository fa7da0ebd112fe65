#include "solvers/linear/lapack.h"
