/* Runs a fuzz target on every file of a folder, as an ordinary test. */
#include <glob.h>
#include <stdio.h>
#include <unistd.h>

#include "base/files.h"
#include "tests/formats/fuzz/fuzz.h"

int main(int argc, char **argv) {
    glob_t seeds;
    PROMISE(argc == 2 && chdir(argv[1]) == 0 && glob("*", 0, NULL, &seeds) == 0);
    for (size_t i = 0; i < seeds.gl_pathc; i++) {
        char *bytes;
        size_t length;
        fprintf(stderr, "%s\n", seeds.gl_pathv[i]);
        PROMISE(bytes_read_file(&bytes, &length, seeds.gl_pathv[i], NULL) == IKB_OK);
        LLVMFuzzerTestOneInput((const uint8_t *)bytes, length);
        free(bytes);
    }
    globfree(&seeds);
    return 0;
}
