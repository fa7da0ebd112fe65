#include "tests/formats/fuzz/rig_fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    return fuzz_rig(mjcf_read, true, data, size);
}
