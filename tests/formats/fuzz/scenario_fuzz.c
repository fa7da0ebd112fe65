/* Any text as a scenario. One that loads must load again from the text that workers are sent. */
#include "scenarios/loader/scenario.h"
#include "tests/formats/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    /* A scenario can name files. Those of other folders are kept out of the fuzzer's reach. */
    if (memchr(data, '/', size)) {
        return 0;
    }
    char *text = fuzz_copy(data, size);
    scenario *loaded;
    ikb_error error = {""};
    if (fuzz_accepted(scenario_parse(&loaded, text, &error), &error, "")) {
        scenario *again;
        PROMISE(scenario_parse(&again, loaded->text, &error) == IKB_OK);
        PROMISE(again->count == loaded->count && strcmp(again->name, loaded->name) == 0);
        scenario_destroy(again);
        scenario_destroy(loaded);
    }
    free(text);
    return 0;
}
