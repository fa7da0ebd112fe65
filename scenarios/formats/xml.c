#include "scenarios/formats/xml.h"

#include <expat.h>

#include "base/numbers.h"
#include "scenarios/formats/bounds.h"
#include "scenarios/formats/xml_mend.h"
#include "solvers/core/error.h"

#define BLANKS " \t\n"

typedef struct xml_walker {
    XML_Parser parser;
    const char *path;
    const xml_visitor *visitor;
    ikb_status status;
    ikb_error *error;
    int depth;
    bool has_ended; /* the root element has been closed */
} xml_walker;

static long current_line(const xml_walker *walker) {
    return (long)XML_GetCurrentLineNumber(walker->parser);
}

static void stop_on_failure(xml_walker *walker, ikb_status status) {
    if (status != IKB_OK) {
        error_prefix(walker->error, "%s:%ld: ", walker->path, current_line(walker));
        walker->status = status;
        XML_StopParser(walker->parser, XML_FALSE);
    }
}

static void on_start(void *context, const char *name, const char **attributes) {
    xml_walker *walker = context;
    const xml_visitor *visitor = walker->visitor;
    xml_element element = {name, attributes, ++walker->depth, current_line(walker)};
    stop_on_failure(walker, element.depth > XML_DEPTH_LIMIT
                                ? FAIL(walker->error, IKB_BAD_INPUT,
                                       "elements nest deeper than the limit of %d", XML_DEPTH_LIMIT)
                                : visitor->open(visitor->context, &element, walker->error));
}

static void on_end(void *context, const char *name __attribute__((unused))) {
    xml_walker *walker = context;
    if (walker->visitor->close && walker->status == IKB_OK) {
        walker->visitor->close(walker->visitor->context, walker->depth);
    }
    walker->has_ended = --walker->depth == 0;
}

static void on_doctype(void *context, const char *name __attribute__((unused)),
                       const char *system_id, const char *public_id __attribute__((unused)),
                       int has_declarations) {
    xml_walker *walker = context;
    if (has_declarations || system_id) {
        stop_on_failure(walker, FAIL(walker->error, IKB_BAD_INPUT,
                                     "a DOCTYPE that can declare entities is refused, as entity "
                                     "expansion has no bound; write their values out"));
    }
}

static ikb_status refuse_syntax(const xml_walker *walker) {
    enum XML_Error code = XML_GetErrorCode(walker->parser);
    if (code == XML_ERROR_NO_ELEMENTS || code == XML_ERROR_UNCLOSED_TOKEN ||
        code == XML_ERROR_UNCLOSED_CDATA_SECTION) {
        error_set(walker->error, "the file ends before </%s>; is it truncated?",
                  walker->visitor->root);
    } else {
        error_set(walker->error, "%s", XML_ErrorString(code));
    }
    error_prefix(walker->error, "%s:%ld:%ld: bad XML: ", walker->path, current_line(walker),
                 (long)XML_GetCurrentColumnNumber(walker->parser) + 1);
    return code == XML_ERROR_NO_MEMORY ? IKB_FAILED : IKB_BAD_INPUT;
}

ikb_status xml_walk(source *file, const xml_visitor *visitor, notice_list *notices,
                    ikb_error *error) {
    TRY(xml_mend(file, notices, error));
    xml_walker walker = {XML_ParserCreate("UTF-8"), file->path, visitor, .error = error};
    if (!walker.parser) {
        return FAIL_MEMORY(error);
    }
    XML_SetUserData(walker.parser, &walker);
    XML_SetElementHandler(walker.parser, on_start, on_end);
    XML_SetStartDoctypeDeclHandler(walker.parser, on_doctype);
    if (XML_Parse(walker.parser, file->bytes, (int)file->length, XML_TRUE) != XML_STATUS_OK &&
        walker.status == IKB_OK) {
        if (walker.has_ended) {
            notices_add(notices, current_line(&walker), "", "ignoring what follows </%s>",
                        visitor->root);
        } else {
            walker.status = refuse_syntax(&walker);
        }
    }
    XML_ParserFree(walker.parser);
    return walker.status;
}

bool xml_root_is(const char *text, const char *name) {
    const char *at = strchr(text, '<');
    while (at && (at[1] == '?' || at[1] == '!')) {
        at = strstr(at, strncmp(at, "<!--", 4) == 0 ? "-->" : ">");
        at = at ? strchr(at, '<') : NULL;
    }
    size_t length = strlen(name);
    return at && strncmp(at + 1, name, length) == 0 && strchr(BLANKS "/>", at[1 + length]);
}

const char *xml_attribute(const char *const *attributes, const char *name) {
    for (; *attributes; attributes += 2) {
        if (strcmp(attributes[0], name) == 0) {
            return attributes[1];
        }
    }
    return NULL;
}

int xml_split_numbers(double *values, int most, const char *text) {
    int count = 0;
    for (text += strspn(text, BLANKS); *text; text += strspn(text, BLANKS), count++) {
        char word[400];
        size_t length = strcspn(text, BLANKS);
        if (count == most || length >= sizeof word) {
            return -1;
        }
        memcpy(word, text, length);
        word[length] = '\0';
        text += length;
        if (!text_to_number_any_mark(&values[count], word) || !isfinite(values[count])) {
            return -1;
        }
    }
    return count;
}
