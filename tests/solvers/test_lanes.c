/* Runs lane_checks.c, which is compiled once per variant, for each variant that this CPU has. */
#include <stdio.h>

#include "solvers/built.h"
#include "tests/solvers/lane_checks.h"

#define DECLARE(variant) extern const lane_checks lane_checks_##variant;
#define ADDRESS(variant) &lane_checks_##variant,
BUILT_VARIANTS(DECLARE)

int main(void) {
    static const lane_checks *const variants[] = {BUILT_VARIANTS(ADDRESS) NULL};
    int failures = 0;
    for (const lane_checks *const *each = variants; *each; each++) {
        bool runs = ikb_isa_available((*each)->isa);
        printf("%s: %s\n", ikb_isa_name((*each)->isa), runs ? "testing" : "not on this CPU");
        failures += runs ? (*each)->run() : 0;
    }
    return failures;
}
