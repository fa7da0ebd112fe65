/* Parses FBX as text:
 *
 *     Name: 12, "text", word {    ; a comment
 *         Child: *3 { a: 1,2,3 }
 *     }
 */
#include <stdlib.h>

#include "base/numbers.h"
#include "scenarios/formats/bounds.h"
#include "scenarios/formats/fbx/tree.h"

#define WORD_ENDS " \t\n,;:{}\""

/* Commas carry no meaning. */
static const char *skip_blanks(const char *at) {
    for (at += strspn(at, " \t\n,"); *at == ';'; at += strspn(at, " \t\n,")) {
        at = strchrnul(at, '\n');
    }
    return at;
}

static fbx_record *last_record(const fbx_tree *tree) {
    return &tree->records.items[tree->records.count - 1];
}

static fbx_span word_at(const char *at) {
    return (fbx_span){at, strcspn(at, WORD_ENDS)};
}

static bool word_to_number(double *number, fbx_span word) {
    char text[400];
    if (word.length >= sizeof text) {
        return false;
    }
    *(char *)mempcpy(text, word.start, word.length) = '\0';
    return text_to_number(number, text);
}

static ikb_status refuse_early_end(const fbx_tree *tree, const char *at, const char *what) {
    return fbx_refuse(tree, at, "%s is not closed; is the file truncated?", what);
}

/* `*at` is past the count. */
static ikb_status take_array(const char **at, fbx_tree *tree, int64_t count) {
    const char *start = skip_blanks(*at);
    if (*start != '{') {
        return fbx_refuse(tree, start, "an array has no '{'; is the file truncated?");
    }
    start = skip_blanks(start + 1);
    start += strncmp(start, "a:", 2) == 0 ? 2 : 0;
    const char *end = start + strcspn(start, "};");
    while (*end == ';') {
        end = skip_blanks(end);
        end += strcspn(end, "};");
    }
    if (!*end) {
        return refuse_early_end(tree, start, "an array");
    }
    *at = end + 1;
    return fbx_add_value(
        tree, (fbx_value){FBX_ARRAY, .integer = count, .bytes = {start, (size_t)(end - start)}});
}

static ikb_status take_value(const char **at, fbx_tree *tree) {
    const char *start = *at;
    if (*start == '"') {
        const char *end = strchr(start + 1, '"');
        if (!end) {
            return refuse_early_end(tree, start, "a quote");
        }
        *at = end + 1;
        fbx_span text = {start + 1, (size_t)(end - start - 1)};
        return fbx_add_value(tree, (fbx_value){FBX_TEXT, .bytes = text});
    }
    fbx_value value = {FBX_TEXT, .bytes = word_at(start)};
    *at += value.bytes.length;
    if (*start == '*') {
        return take_array(at, tree, strtoll(start + 1, NULL, 10));
    }
    if (word_to_number(&value.number, value.bytes)) {
        value.kind = FBX_NUMBER;
        value.integer = strtoll(start, NULL, 10);
    }
    /* Older versions have another syntax, so theirs is refused as soon as it is seen. */
    if (fbx_span_is(last_record(tree)->name, "FBXVersion")) {
        TRY(fbx_set_version(tree, start, value.number));
    }
    return fbx_add_value(tree, value);
}

ikb_status fbx_parse_text(fbx_tree *tree) {
    int open[FBX_DEPTH_LIMIT + 1] = {0}; /* the record at each depth */
    int depth = 0;
    bool in_record = false; /* after its name, and before any brace */
    const char *at = skip_blanks(tree->file->bytes);
    for (; *at; at = skip_blanks(at)) {
        fbx_span word = word_at(at);
        if (at[word.length] == ':') {
            TRY(fbx_add_record(tree, word, depth + 1));
            in_record = true;
            at += word.length + 1;
            last_record(tree)->values_end = at;
        } else if (*at == '}' ? depth == 0 : !in_record) {
            return fbx_refuse(tree, at, "bad FBX: expected a name and a colon, not '%.*s'",
                              (int)least_of(strcspn(at, "\n"), 40), at);
        } else if (*at == '{') {
            last_record(tree)->has_block = true;
            open[++depth] = tree->records.count - 1;
            in_record = false;
            at++;
        } else if (*at == '}') {
            tree->records.items[open[depth]].size = tree->records.count - open[depth];
            depth--;
            in_record = false;
            at++;
        } else {
            TRY(take_value(&at, tree));
            last_record(tree)->values_end = at;
        }
    }
    if (depth > 0) {
        return refuse_early_end(tree, tree->records.items[open[depth]].name.start, "a '{'");
    }
    return tree->version
               ? IKB_OK
               : fbx_refuse(tree, at, "it has no FBXVersion, so it is not FBX 7 or later");
}

ikb_status fbx_decode_text(double *numbers, const fbx_tree *tree, fbx_value array) {
    const char *at = skip_blanks(array.bytes.start);
    int64_t count = 0;
    for (; count < array.integer && *at != '}'; count++) {
        fbx_span word = word_at(at);
        if (!word_to_number(&numbers[count], word)) {
            return fbx_refuse(tree, at, "'%.*s' is not a number", (int)least_of(word.length, 40),
                              at);
        }
        at = skip_blanks(at + word.length);
    }
    if (count < array.integer || *at != '}') {
        return fbx_refuse(tree, at, "an array does not have the %lld numbers that it states",
                          (long long)array.integer);
    }
    return IKB_OK;
}
