#include "solvers/search/seeds.h"
