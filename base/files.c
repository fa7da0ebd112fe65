#include "base/files.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"

static ikb_status refuse_size(const char *path, ikb_error *error) {
    return FAIL(error, IKB_BAD_INPUT, "%s: the file is larger than the limit of %d MiB", path,
                FILE_SIZE_LIMIT >> 20);
}

/* A pipe has no size to ask for, so the buffer grows until a read falls short. */
static ikb_status read_stream(char **bytes, size_t *length, FILE *file, const char *path,
                              ikb_error *error) {
    struct stat about;
    size_t expected = fstat(fileno(file), &about) == 0 ? (size_t)about.st_size : 0;
    for (size_t capacity = expected + 1; *length <= FILE_SIZE_LIMIT && expected <= FILE_SIZE_LIMIT;
         capacity *= 2) {
        capacity = capacity > FILE_SIZE_LIMIT ? FILE_SIZE_LIMIT + 1 : capacity;
        char *grown = realloc(*bytes, capacity + 1);
        if (!grown) {
            return FAIL_MEMORY(error);
        }
        *bytes = grown;
        *length += fread(grown + *length, 1, capacity - *length, file);
        if (ferror(file)) {
            return FAIL(error, IKB_BAD_INPUT, "%s: cannot read it: %s", path, strerror(errno));
        }
        if (*length < capacity) {
            grown[*length] = '\0';
            return IKB_OK;
        }
    }
    return refuse_size(path, error);
}

ikb_status bytes_read_file(char **bytes, size_t *length, const char *path, ikb_error *error) {
    *bytes = NULL;
    *length = 0;
    FILE *file = fopen(path, "rbe");
    if (!file) {
        return FAIL(error, IKB_BAD_INPUT, "%s: cannot open it: %s", path, strerror(errno));
    }
    ikb_status status = read_stream(bytes, length, file, path, error);
    (void)fclose(file);
    if (status != IKB_OK) {
        free(*bytes);
        *bytes = NULL;
    }
    return status;
}

bool read_system_line(char *line, size_t capacity, const char *format, ...) {
    char path[256];
    va_list values;
    va_start(values, format);
    vsnprintf(path, sizeof path, format, values);
    va_end(values);
    FILE *file = fopen(path, "re");
    if (!file) {
        return false;
    }
    bool read = fgets(line, (int)capacity, file);
    fclose(file);
    if (read) {
        line[strcspn(line, "\n")] = '\0';
    }
    return read;
}

ikb_status folders_make(const char *folder, ikb_error *error) {
    char *path = strdup(folder);
    if (!path) {
        return FAIL_MEMORY(error);
    }
    for (char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0777); /* a failure shows in the last one */
        *slash = '/';
    }
    free(path);
    if (mkdir(folder, 0777) != 0 && errno != EEXIST) {
        return FAIL(error, errno == ENOSPC ? IKB_FAILED : IKB_BAD_INPUT,
                    "cannot make the folder '%s': %s", folder, strerror(errno));
    }
    return IKB_OK;
}

char *path_from_program(const char *relative) {
    char program[PATH_MAX] = "";
    char *slash =
        readlink("/proc/self/exe", program, sizeof program - 1) > 0 ? strrchr(program, '/') : NULL;
    char *path =
        slash ? text_print(NULL, "%.*s/%s", (int)(slash - program), program, relative) : NULL;
    char *absolute = path ? realpath(path, NULL) : NULL;
    free(path);
    return absolute;
}
