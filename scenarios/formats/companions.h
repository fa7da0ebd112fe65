/* The files that a scene's file names: its buffers and its images. */
#ifndef IKBENCH_FORMATS_COMPANIONS_H
#define IKBENCH_FORMATS_COMPANIONS_H

#include <stdbool.h>
#include <stddef.h>

/* The path that a URI names, from the document's folder; to free(). */
char *path_beside(const char *document_path, const char *uri, bool unescape);
/* As "image/png", from a file's first bytes; NULL if it is no image that glTF knows. */
const char *image_media_type(const char *bytes, size_t length);

#endif
