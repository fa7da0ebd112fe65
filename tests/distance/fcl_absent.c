#include "tests/distance/fcl_distance.h"

bool fcl_is_present(void) {
    return false;
}

double fcl_distance(const ikb_shape *first, const ikb_shape *second) {
    (void)first, (void)second;
    return NAN;
}
