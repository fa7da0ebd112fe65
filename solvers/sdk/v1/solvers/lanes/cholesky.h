#include "solvers/linear/cholesky.h"
