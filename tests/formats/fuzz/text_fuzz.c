/* Decoding gives clean UTF-8, and a number that is read can be written and read again. */
#include <jansson.h>

#include "base/numbers.h"
#include "base/text_file.h"
#include "tests/formats/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = fuzz_copy(data, size);
    ikb_error error = {""};
    if (fuzz_accepted(text_decode(&text, &size, "input", &error), &error, "input")) {
        json_t *valid_utf8 = json_string(text);
        PROMISE(valid_utf8 && strlen(text) == size && !strchr(text, '\r'));
        json_decref(valid_utf8);
        double value;
        double again;
        char written[NUMBER_TEXT_SIZE];
        if (text_to_number_any_mark(&value, text)) {
            PROMISE(text_to_number(&again, number_to_text(written, value)));
            PROMISE(again == value || (isnan(again) && isnan(value)));
        }
    }
    free(text);
    return 0;
}
