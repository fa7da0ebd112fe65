#include "scenarios/formats/companions.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "solvers/core/error.h"

char *path_beside(const char *document_path, const char *uri, bool unescape) {
    document_path = strchr(document_path, '/') ? document_path : "./";
    const char *slash = strrchr(document_path, '/');
    size_t folder = (size_t)(slash - document_path) + 1;
    char *path = malloc(folder + strlen(uri) + 1);
    if (!path) {
        return NULL;
    }
    char *to = mempcpy(path, document_path, folder);
    for (; *uri; uri++) {
        if (unescape && *uri == '%' && isxdigit((unsigned char)uri[1]) &&
            isxdigit((unsigned char)uri[2])) {
            *to++ = (char)strtol((const char[]){uri[1], uri[2], '\0'}, NULL, 16);
            uri += 2;
        } else {
            *to++ = (char)(*uri == '\\' ? '/' : *uri);
        }
    }
    *to = '\0';
    return path;
}

const char *image_media_type(const char *bytes, size_t length) {
    static const struct {
        size_t at;
        const char *mark, *type;
    } kinds[] = {{0, "\x89PNG", "image/png"},
                 {0, "\xff\xd8\xff", "image/jpeg"},
                 {8, "WEBP", "image/webp"},
                 {4, "ftypavif", "image/avif"},
                 {0, "\xabKTX 20", "image/ktx2"}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        size_t size = strlen(kinds[i].mark);
        if (length >= kinds[i].at + size && memcmp(bytes + kinds[i].at, kinds[i].mark, size) == 0) {
            return kinds[i].type;
        }
    }
    return NULL;
}
