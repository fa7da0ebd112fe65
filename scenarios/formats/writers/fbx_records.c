/* fbx/binary.c and fbx/text.c describe the two encodings. */
#include "scenarios/formats/writers/fbx_records.h"

#include <stdarg.h>

#include "base/numbers.h"

static void put_bytes(fbx_output *output, const void *bytes, size_t length) {
    output->failed |= length > 0 && !TRY_APPEND_ALL(NULL, output->bytes, bytes, length);
}

static void put_text(fbx_output *output, const char *text) {
    put_bytes(output, text, strlen(text));
}

static void put_zeros(fbx_output *output, size_t count) {
    output->failed |= count > 0 && !LIST_EXTEND(NULL, output->bytes, count);
}

static void put_word(fbx_output *output, size_t word) {
    put_bytes(output, &(uint32_t){(uint32_t)word}, sizeof(uint32_t));
}

static size_t field_width(const fbx_output *output) {
    return output->version >= FBX_FIRST_WIDE_VERSION ? 8 : 4;
}

typedef enum header_field { END_OFFSET, VALUE_COUNT, VALUE_LENGTH, FIELD_COUNT } header_field;

static void fill_header(fbx_output *output, size_t start, header_field field, uint64_t value) {
    size_t width = field_width(output);
    if (!output->failed) {
        memcpy(output->bytes.items + start + field * width, &value, width);
    }
}

static void start_line(fbx_output *output) {
    put_text(output, "\n");
    for (int i = 0; i < output->depth; i++) {
        put_text(output, "\t");
    }
}

/* Gives where its values start. */
static size_t start_record(fbx_output *output, fbx_span name, bool has_block) {
    struct fbx_open_record opened = {(size_t)output->bytes.count, has_block};
    if (output->is_binary) {
        put_zeros(output, FIELD_COUNT * field_width(output));
        put_bytes(output, &(uint8_t){(uint8_t)name.length}, 1);
    } else {
        start_line(output);
    }
    put_bytes(output, name.start, name.length);
    put_text(output, output->is_binary ? "" : ":");
    output->open[output->depth++] = opened;
    return (size_t)output->bytes.count;
}

static void end_values(fbx_output *output, size_t first, size_t count) {
    struct fbx_open_record opened = output->open[output->depth - 1];
    if (output->is_binary) {
        fill_header(output, opened.start, VALUE_COUNT, count);
        fill_header(output, opened.start, VALUE_LENGTH, (size_t)output->bytes.count - first);
    } else if (opened.has_block) {
        put_text(output, " {");
    }
}

static void put_closing_record(fbx_output *output) {
    put_zeros(output, FIELD_COUNT * field_width(output) + 1);
}

void fbx_close(fbx_output *output) {
    struct fbx_open_record opened = output->open[--output->depth];
    if (output->is_binary) {
        if (opened.has_block) {
            put_closing_record(output);
        }
        fill_header(output, opened.start, END_OFFSET, (size_t)output->bytes.count);
    } else if (opened.has_block) {
        start_line(output);
        put_text(output, "}");
    }
}

static void put_integer(fbx_output *output, int64_t value, size_t size) {
    if (output->is_binary) {
        put_bytes(output, &value, size);
    } else {
        char text[NUMBER_TEXT_SIZE];
        (void)snprintf(text, sizeof text, "%lld", (long long)value);
        put_text(output, text);
    }
}

static void put_real(fbx_output *output, double value, size_t size) {
    float single = (float)value;
    if (output->is_binary) {
        put_bytes(output, size == sizeof single ? (void *)&single : &value, size);
    } else {
        char text[NUMBER_TEXT_SIZE];
        put_text(output, number_to_text(text, value));
    }
}

static void put_escaped(fbx_output *output, const char *text) {
    for (; *text; text++) {
        put_text(output, *text == '"' ? "&quot;" : (const char[]){*text, '\0'});
    }
}

/* `class_name` is empty for a plain string. */
static void put_string(fbx_output *output, const char *text, const char *class_name) {
    size_t mark_length = *class_name ? 2 : 0;
    if (output->is_binary) {
        put_word(output, strlen(text) + mark_length + strlen(class_name));
        put_text(output, text);
        put_bytes(output, "\0\1", mark_length);
        put_text(output, class_name);
    } else {
        put_text(output, "\"");
        put_text(output, class_name);
        put_bytes(output, "::", mark_length);
        put_escaped(output, text);
        put_text(output, "\"");
    }
}

static void put_value(fbx_output *output, char type, va_list *values) {
    if (type == 'I' || type == 'L') {
        int64_t value = type == 'I' ? va_arg(*values, int) : va_arg(*values, int64_t);
        put_integer(output, value, type == 'I' ? sizeof(int32_t) : sizeof(int64_t));
    } else if (type == 'D') {
        put_real(output, va_arg(*values, double), sizeof(double));
    } else if (type == 'R') {
        fbx_span bytes = va_arg(*values, fbx_span);
        put_word(output, bytes.length);
        put_bytes(output, bytes.start, bytes.length);
    } else {
        const char *text = va_arg(*values, const char *);
        put_string(output, text, type == 'N' ? va_arg(*values, const char *) : "");
    }
}

static void open_record(fbx_output *output, const char *name, bool has_block, const char *types,
                        va_list *values) {
    size_t first = start_record(output, (fbx_span){name, strlen(name)}, has_block);
    for (const char *type = types; *type; type++) {
        if (output->is_binary) {
            put_bytes(output, *type == 'N' ? "S" : type, 1);
        } else {
            put_text(output, type == types ? " " : ", ");
        }
        put_value(output, *type, values);
    }
    end_values(output, first, strlen(types));
}

void fbx_open(fbx_output *output, const char *name, const char *types, ...) {
    va_list values;
    va_start(values, types);
    open_record(output, name, true, types, &values);
    va_end(values);
}

void fbx_put(fbx_output *output, const char *name, const char *types, ...) {
    va_list values;
    va_start(values, types);
    open_record(output, name, false, types, &values);
    va_end(values);
    fbx_close(output);
}

void fbx_open_copy(fbx_output *output, const fbx_tree *tree, const fbx_record *record) {
    const char *values = record->name.start + record->name.length + !tree->is_binary;
    size_t first = start_record(output, record->name, record->has_block);
    put_bytes(output, values, (size_t)(record->values_end - values));
    end_values(output, first, (size_t)record->value_count);
}

void fbx_put_array(fbx_output *output, const char *name, char type, const double *values,
                   int count) {
    enum { VALUES_IN_LINE = 64 };
    size_t size = type == 'l' || type == 'd' ? 8 : 4;
    size_t first = start_record(output, (fbx_span){name, strlen(name)}, false);
    if (output->is_binary) {
        put_bytes(output, &type, 1);
        put_word(output, (size_t)count);
        put_word(output, 0); /* not compressed */
        put_word(output, (size_t)count * size);
    } else {
        put_text(output, " *");
        put_integer(output, count, 0);
        put_text(output, " {");
        start_line(output);
        put_text(output, "a: ");
    }
    for (int i = 0; i < count; i++) {
        put_text(output, output->is_binary || i == 0 ? "" : i % VALUES_IN_LINE ? "," : ",\n");
        if (type == 'i' || type == 'l') {
            put_integer(output, llround(values[i]), size);
        } else {
            put_real(output, values[i], size);
        }
    }
    end_values(output, first, 1);
    output->open[output->depth - 1].has_block = !output->is_binary;
    fbx_close(output);
}

void fbx_open_object(fbx_output *output, const char *record, int64_t id, const char *name,
                     const char *class_name, const char *subclass) {
    fbx_open(output, record, "LNS", id, name, class_name, subclass);
}

void fbx_connect(fbx_output *output, int64_t member, int64_t owner, const char *property) {
    fbx_put(output, "C", property ? "SLLS" : "SLL", property ? "OP" : "OO", member, owner,
            property);
}

void fbx_define(fbx_output *output, const char *record, int count) {
    fbx_open(output, "ObjectType", "S", record);
    fbx_put(output, "Count", "I", count);
    fbx_close(output);
}

void fbx_start_file(fbx_output *output, bool is_binary, int version) {
    static const char opening[] = FBX_BINARY_OPENING "  \0\x1a";
    *output = (fbx_output){.is_binary = is_binary, .version = version};
    if (is_binary) {
        put_bytes(output, opening, sizeof opening);
        put_word(output, (size_t)version);
    } else {
        char line[64];
        (void)snprintf(line, sizeof line, "; FBX %d.%d.0 project file\n", version / 1000,
                       version / 100 % 10);
        put_text(output, line);
    }
}

static void put_footer(fbx_output *output, const char *footer) {
    put_closing_record(output);
    put_bytes(output, footer, FBX_FOOTER_CODE_SIZE);
    put_zeros(output, 4);
    put_zeros(output, 16 - (size_t)output->bytes.count % 16);
    put_word(output, (size_t)output->version);
    put_zeros(output, 120);
    put_text(output, "\xf8\x5a\x8c\x6a\xde\xf5\xd9\x7e\xec\xe9\x0c\xe3\x75\x8f\x29\x0b");
}

ikb_status fbx_finish_file(FILE *out, fbx_output *output, const char *footer, ikb_error *error) {
    if (output->is_binary) {
        put_footer(output, footer);
    } else {
        put_text(output, "\n");
    }
    ikb_status status = output->failed ? FAIL_MEMORY(error) : IKB_OK;
    if (status == IKB_OK) {
        (void)fwrite(output->bytes.items, 1, (size_t)output->bytes.count, out);
    }
    free(output->bytes.items);
    return status;
}
