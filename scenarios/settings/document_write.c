/* Writes a tree of settings as YAML. */
#include <stdlib.h>
#include <yaml.h>

#include "scenarios/settings/document.h"

static bool emit_scalar(yaml_emitter_t *emitter, const char *text, yaml_scalar_style_t style) {
    yaml_event_t event;
    return yaml_scalar_event_initialize(&event, NULL, NULL, (yaml_char_t *)text, -1, 1, 1, style) &&
           yaml_emitter_emit(emitter, &event);
}

/* Quotes what would otherwise read back as no value. */
static bool emit_text(yaml_emitter_t *emitter, const char *text) {
    bool looks_null = !text[0] || strcmp(text, "~") == 0 || strcasecmp(text, "null") == 0;
    return emit_scalar(emitter, text,
                       looks_null ? YAML_DOUBLE_QUOTED_SCALAR_STYLE : YAML_ANY_SCALAR_STYLE);
}

static bool emit_value(yaml_emitter_t *emitter, const setting *value);

static bool emit_children(yaml_emitter_t *emitter, const setting *parent) {
    SETTING_EACH(child, parent) {
        if ((parent->kind == SETTING_MAP && !emit_text(emitter, child->key)) ||
            !emit_value(emitter, child)) {
            return false;
        }
    }
    return true;
}

static bool emit_value(yaml_emitter_t *emitter, const setting *value) {
    yaml_event_t event;
    switch (value->kind) {
    case SETTING_EMPTY:
        return emit_scalar(emitter, "null", YAML_PLAIN_SCALAR_STYLE);
    case SETTING_TEXT:
        return emit_text(emitter, value->text);
    case SETTING_LIST:
        return yaml_sequence_start_event_initialize(&event, NULL, NULL, 1,
                                                    YAML_FLOW_SEQUENCE_STYLE) &&
               yaml_emitter_emit(emitter, &event) && emit_children(emitter, value) &&
               yaml_sequence_end_event_initialize(&event) && yaml_emitter_emit(emitter, &event);
    case SETTING_MAP:
        break;
    }
    return yaml_mapping_start_event_initialize(&event, NULL, NULL, 1, YAML_ANY_MAPPING_STYLE) &&
           yaml_emitter_emit(emitter, &event) && emit_children(emitter, value) &&
           yaml_mapping_end_event_initialize(&event) && yaml_emitter_emit(emitter, &event);
}

static bool emit_document(yaml_emitter_t *emitter, const setting *root) {
    yaml_event_t event;
    return yaml_emitter_open(emitter) &&
           yaml_document_start_event_initialize(&event, NULL, NULL, NULL, 1) &&
           yaml_emitter_emit(emitter, &event) && emit_value(emitter, root) &&
           yaml_document_end_event_initialize(&event, 1) && yaml_emitter_emit(emitter, &event) &&
           yaml_emitter_close(emitter);
}

static ikb_status write_stream(FILE *out, const setting *root, ikb_error *error) {
    yaml_emitter_t emitter;
    if (fprintf(out, "version: %d\n", DOCUMENT_VERSION) < 0 || !yaml_emitter_initialize(&emitter)) {
        return FAIL_MEMORY(error);
    }
    yaml_emitter_set_output_file(&emitter, out);
    yaml_emitter_set_unicode(&emitter, 1);
    yaml_emitter_set_width(&emitter, -1);
    bool written = emit_document(&emitter, root);
    bool text_was_refused = emitter.error == YAML_NO_ERROR;
    yaml_emitter_delete(&emitter);
    if (written) {
        return IKB_OK;
    }
    return text_was_refused ? SETTING_FAIL(root, error, "a name or a path is not UTF-8 text")
                            : FAIL_MEMORY(error);
}

ikb_status document_write(char **text, const setting *root, ikb_error *error) {
    size_t length;
    *text = NULL;
    FILE *out = open_memstream(text, &length);
    if (!out) {
        return FAIL_MEMORY(error);
    }
    ikb_status status = write_stream(out, root, error);
    if (fclose(out) != 0 && status == IKB_OK) {
        status = FAIL_MEMORY(error);
    }
    if (status != IKB_OK) {
        free(*text);
        *text = NULL;
    }
    return status;
}
