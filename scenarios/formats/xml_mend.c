#include "scenarios/formats/xml_mend.h"

#include <expat.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/files.h"

static void blank_out(char *from, const char *to) {
    for (; from < to; from++) {
        *from = *from == '\n' ? '\n' : ' ';
    }
}

static bool starts_well_formed(const char *text, const char *end) {
    XML_Parser trial = XML_ParserCreate("UTF-8");
    bool good = !trial || XML_Parse(trial, text, (int)(end - text), XML_FALSE) == XML_STATUS_OK;
    XML_ParserFree(trial);
    return good;
}

/* A comment may hold "--", and an XML declaration may be of any form and anywhere. */
static void blank_comments(char *text, notice_list *notices) {
    for (char *at = text; (at = strchr(at, '<')); at++) {
        bool comment = strncmp(at, "<!--", 4) == 0;
        bool verbatim = strncmp(at, "<![CDATA[", 9) == 0;
        bool declaration = strncasecmp(at, "<?xml", 5) == 0 && strchr(" \t\n?", at[5]);
        if (!comment && !verbatim && !declaration) {
            continue;
        }
        char *end = strstr(at + 4, comment ? "-->" : verbatim ? "]]>" : ">");
        if (!end) {
            return;
        }
        end += declaration ? 1 : 3;
        if (declaration && (at != text || end[-2] != '?' || !starts_well_formed(text, end))) {
            notices_add(notices, 0, "",
                        "ignoring an XML declaration that is malformed or not first");
        }
        if (!verbatim) {
            blank_out(at, end);
        }
        at = end - 1;
    }
}

static bool is_bare_ampersand(const char *at) {
    static const char *const references[] = {"&#", "&amp;", "&lt;", "&gt;", "&quot;", "&apos;"};
    bool bare = *at == '&';
    for (size_t i = 0; bare && i < COUNT_OF(references); i++) {
        bare = strncmp(at, references[i], strlen(references[i])) != 0;
    }
    return bare;
}

static ikb_status escape_ampersands(source *file, notice_list *notices, ikb_error *error) {
    size_t count = 0;
    for (size_t i = 0; i < file->length; i++) {
        count += is_bare_ampersand(file->bytes + i);
    }
    size_t length = file->length + count * strlen("amp;");
    if (count == 0 || length > FILE_SIZE_LIMIT) {
        return IKB_OK;
    }
    char *escaped = TRY_NEW(NULL, char, length + 1);
    if (!escaped) {
        return FAIL_MEMORY(error);
    }
    char *to = escaped;
    for (size_t i = 0; i < file->length; i++) {
        *to++ = file->bytes[i];
        to = is_bare_ampersand(file->bytes + i) ? stpcpy(to, "amp;") : to;
    }
    free(file->bytes);
    file->bytes = escaped;
    file->length = length;
    notices_add(notices, 0, "", "reading a bare '&' as itself; XML spells it '&amp;'");
    return IKB_OK;
}

ikb_status xml_mend(source *file, notice_list *notices, ikb_error *error) {
    blank_comments(file->bytes, notices);
    return escape_ampersands(file, notices, error);
}
