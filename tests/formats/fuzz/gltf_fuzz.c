#include "tests/formats/fuzz/rig_fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    bool binary = size >= 4 && memcmp(data, "glTF", 4) == 0;
    return fuzz_rig(gltf_read, !binary, data, size);
}
