#include "scenarios/loader/whole_clip.h"

#include "scenarios/loader/clip_memory.h"
#include "scenarios/settings/document.h"

static void put_in_section(setting *root, arena *memory, const char *section, const char *key,
                           const char *text) {
    if (!setting_get(root, section)) {
        setting_put(root, section, setting_new(memory, SETTING_MAP, root));
    }
    setting_put(setting_find(root, section), key, setting_new_text(memory, text, root));
}

static void keep_rate_and_length(setting *character, arena *memory) {
    if (!setting_get(character, "rate")) {
        setting_put(character, "rate", setting_new_text(memory, "clip", character));
    }
    const setting *feet = setting_get(character, "feet");
    if (feet && !setting_get(feet, "repeat")) {
        put_in_section(character, memory, "feet", "repeat", "0");
    }
}

/* A worker makes its scenario from the text, so it is the text that must change. */
ikb_status scenario_of_whole_clip(scenario **out, const scenario *of, bool as_filed,
                                  size_t clip_bytes, ikb_error *error) {
    arena memory = {0};
    setting *root = NULL;
    char *text = NULL;
    ikb_status status = document_parse(&root, &memory, of->text, of->name, error);
    if (status == IKB_OK) {
        put_in_section(root, &memory, "character", "frames", "all");
        put_in_section(root, &memory, "targets", "count", "1");
        if (as_filed) {
            keep_rate_and_length(setting_find(root, "character"), &memory);
        }
        status = arena_status(&memory, error);
    }
    status = status == IKB_OK ? document_write(&text, root, error) : status;
    status = status == IKB_OK ? scenario_parse_within(out, text, SIZE_MAX, error) : status;
    free(text);
    arena_free(memory);
    TRY(status);
    /* Checked here, since no line of the user's is at fault. */
    (*out)->clip_bytes = clip_bytes;
    status = clip_check_memory(*out, error);
    if (status != IKB_OK) {
        scenario_destroy(*out);
        *out = NULL;
    }
    return status;
}
