/* Parses binary FBX. A record is the offset of its end, the count and size of its values, its name,
 * the values, and then its children, which a record of zeros closes. A value starts with a letter
 * for its type, in lower case for an array. Numbers are little-endian, as on every system that
 * ikbench builds for. */
#include <zlib.h>

#include "scenarios/formats/fbx/tree.h"

enum { BYTE_ORDER_OFFSET = 22 };

typedef struct cursor {
    fbx_tree *tree;
    const char *at, *end;
} cursor;

static ikb_status take_bytes(fbx_span *bytes, cursor *input, uint64_t length) {
    *bytes = (fbx_span){input->at, 0};
    if (length > (size_t)(input->end - input->at)) {
        return fbx_refuse(input->tree, input->at,
                          "a record runs past its end; is the file truncated or damaged?");
    }
    bytes->length = length;
    input->at += length;
    return IKB_OK;
}

static ikb_status take_count(uint64_t *count, cursor *input, size_t size) {
    fbx_span bytes;
    *count = 0;
    TRY(take_bytes(&bytes, input, size));
    memcpy(count, bytes.start, bytes.length);
    return IKB_OK;
}

/* Gives 0 for a letter that is no number's. */
static size_t number_size(char type) {
    static const char types[] = "BCZYIFLD";
    static const size_t sizes[] = {1, 1, 1, 2, 4, 4, 8, 8};
    const char *found = memchr(types, type, COUNT_OF(sizes));
    return found ? sizes[found - types] : 0;
}

static fbx_value decode_number(const char *bytes, char type) {
    union {
        uint8_t byte;
        int16_t y;
        int32_t i;
        int64_t l;
        float f;
        double d;
    } held = {.l = 0};
    memcpy(&held, bytes, number_size(type));
    if (type == 'F' || type == 'D') {
        return (fbx_value){FBX_NUMBER, .number = type == 'F' ? held.f : held.d};
    }
    int64_t whole = type == 'L' ? held.l : type == 'I' ? held.i : type == 'Y' ? held.y : held.byte;
    return (fbx_value){FBX_NUMBER, .number = (double)whole, .integer = whole};
}

static ikb_status take_array(fbx_value *value, cursor *input, char element) {
    uint64_t count;
    uint64_t encoding;
    uint64_t length;
    TRY(take_count(&count, input, 4));
    TRY(take_count(&encoding, input, 4));
    TRY(take_count(&length, input, 4));
    *value = (fbx_value){FBX_ARRAY, element, .deflated = encoding != 0, .integer = (int64_t)count};
    return take_bytes(&value->bytes, input, length);
}

static ikb_status take_value(fbx_value *value, cursor *input) {
    fbx_span bytes;
    TRY(take_bytes(&bytes, input, 1));
    char type = *bytes.start;
    if (type == 'S' || type == 'R') {
        uint64_t length;
        TRY(take_count(&length, input, 4));
        value->kind = FBX_TEXT;
        return take_bytes(&value->bytes, input, length);
    }
    if (number_size(type) > 0) {
        TRY(take_bytes(&bytes, input, number_size(type)));
        *value = decode_number(bytes.start, type);
        return IKB_OK;
    }
    char element = (char)(type - 'a' + 'A');
    return number_size(element) > 0
               ? take_array(value, input, element)
               : fbx_refuse(input->tree, bytes.start, "a value has no type that FBX has");
}

/* Reads a record up to its children. `end` is 0 for the record of zeros. */
static ikb_status take_record(uint64_t *end, cursor *input, int depth) {
    fbx_tree *tree = input->tree;
    size_t width = tree->version >= FBX_FIRST_WIDE_VERSION ? 8 : 4;
    uint64_t value_count;
    uint64_t value_length;
    uint64_t name_length;
    fbx_span name;
    fbx_span values;
    TRY(take_count(end, input, width));
    TRY(take_count(&value_count, input, width));
    TRY(take_count(&value_length, input, width));
    TRY(take_count(&name_length, input, 1));
    if (*end == 0) {
        return IKB_OK;
    }
    TRY(take_bytes(&name, input, name_length));
    TRY(take_bytes(&values, input, value_length));
    TRY(fbx_add_record(tree, name, depth));
    cursor within = {tree, values.start, values.start + values.length};
    for (uint64_t i = 0; i < value_count; i++) {
        fbx_value value = {FBX_ABSENT};
        TRY(take_value(&value, &within));
        TRY(fbx_add_value(tree, value));
    }
    return IKB_OK;
}

/* The file's own list must be closed, or else its last records may be missing. */
/* NOLINTNEXTLINE(misc-no-recursion): no deeper than FBX_DEPTH_LIMIT */
static ikb_status take_records(cursor input, int depth) {
    fbx_tree *tree = input.tree;
    while (input.at < input.end || depth == 1) {
        int index = tree->records.count;
        uint64_t end;
        TRY(take_record(&end, &input, depth));
        if (end == 0) {
            break;
        }
        tree->records.items[index].values_end = input.at;
        fbx_span children;
        uint64_t offset = (uint64_t)(input.at - tree->file->bytes);
        TRY(take_bytes(&children, &input, end >= offset ? end - offset : UINT64_MAX));
        TRY(take_records((cursor){tree, children.start, input.at}, depth + 1));
        tree->records.items[index].size = tree->records.count - index;
        tree->records.items[index].has_block = children.length > 0;
    }
    if (depth == 1) {
        memcpy(tree->footer_code, input.at,
               least_of((size_t)(input.end - input.at), sizeof tree->footer_code));
    }
    return IKB_OK;
}

ikb_status fbx_parse_binary(fbx_tree *tree) {
    cursor input = {tree, tree->file->bytes, tree->file->bytes + tree->file->length};
    fbx_span opening;
    uint64_t big_endian;
    uint64_t version;
    TRY(take_bytes(&opening, &input, BYTE_ORDER_OFFSET));
    TRY(take_count(&big_endian, &input, 1));
    TRY(take_count(&version, &input, 4));
    if (big_endian) {
        return fbx_refuse(tree, opening.start + BYTE_ORDER_OFFSET,
                          "big-endian FBX is not read; export the file again");
    }
    if (version > UINT16_MAX) {
        return fbx_refuse(tree, opening.start, "the header is truncated or damaged");
    }
    TRY(fbx_set_version(tree, opening.start, (double)version));
    return take_records(input, 1);
}

ikb_status fbx_decode_binary(double *numbers, const fbx_tree *tree, fbx_value array) {
    size_t count = (size_t)array.integer;
    size_t size = number_size(array.element);
    const char *bytes = array.bytes.start;
    uLongf length = array.deflated ? count * size : array.bytes.length;
    int outcome = Z_OK;
    if (array.deflated) { /* in place: no element is larger than a double */
        outcome = uncompress((Bytef *)numbers, &length, (const Bytef *)bytes, array.bytes.length);
        bytes = (const char *)numbers;
    }
    if (outcome == Z_MEM_ERROR) {
        return FAIL_MEMORY(tree->error);
    }
    if (outcome != Z_OK || length != count * size) {
        return fbx_refuse(tree, array.bytes.start, "an array of %zu numbers is damaged", count);
    }
    for (size_t i = count; i-- > 0;) {
        numbers[i] = decode_number(bytes + i * size, array.element).number;
    }
    return IKB_OK;
}
