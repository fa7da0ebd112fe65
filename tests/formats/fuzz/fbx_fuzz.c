#include "tests/formats/fuzz/rig_fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    size_t length = strlen(FBX_BINARY_OPENING);
    bool binary = size >= length && memcmp(data, FBX_BINARY_OPENING, length) == 0;
    return fuzz_rig(fbx_read, !binary, data, size);
}
