#include "bench/tools/scaffold/scaffold.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/embedded.h"
#include "base/files.h"
#include "base/fresh_files.h"
#include "bench/execute/places.h"
#include "bench/execute/plugins.h"
#include "solvers/core/error.h"
#include "solvers/core/registry.h"

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

enum { LONGEST_NAME = 40 };

extern const embedded_file plugin_templates[];

typedef struct blanks {
    const char *name, *isas, *include, *sdk;
} blanks;

/* The name becomes that of a file, a make target and a solver. */
static ikb_status check_name(const char *name, ikb_error *error) {
    size_t length = strlen(name);
    if (strspn(name, LETTERS) == 0 || strspn(name, LETTERS "0123456789-_") != length ||
        length > LONGEST_NAME || strncmp(name, "ikb_", 4) == 0) {
        return FAIL(
            error, IKB_BAD_INPUT,
            "'%s' cannot name a solver: start with a letter (but not with ikb_), and use up "
            "to %d letters, digits, '-' and '_'",
            name, LONGEST_NAME);
    }
    const ikb_method *known;
    for (int i = 0; (known = registry_method(NULL, i)); i++) {
        if (strcmp(known->name, name) == 0) {
            return FAIL(error, IKB_BAD_INPUT, "there is already a solver named '%s'", name);
        }
    }
    return IKB_OK;
}

/* In a build tree, a file beside the program names the sources. Otherwise it is installed. */
static ikb_status find_headers(blanks *values, arena *memory, ikb_error *error) {
    char *note = path_from_program("../tools/source-root");
    char *root = NULL;
    size_t length;
    if (note && bytes_read_file(&root, &length, note, NULL) == IKB_OK) {
        values->sdk = formatted(memory, "%.*s", (int)strcspn(root, "\n"), root);
        values->include = formatted(memory, "%s/solvers/include", values->sdk);
    } else if ((root = path_from_program(INSTALLED_HEADERS "/ikbench"))) {
        values->include = formatted(memory, "%.*s", (int)(strrchr(root, '/') - root), root);
        values->sdk = formatted(memory, "%s/sdk", root);
    }
    free(note);
    free(root);
    return *values->sdk
               ? IKB_OK
               : FAIL(error, IKB_FAILED, "ikbench's headers are not installed beside the program");
}

/* As one word of a shell command, in the value of a make variable. */
static void write_path(FILE *out, const char *path) {
    fputc('\'', out);
    for (; *path; path++) {
        fputs(*path == '\'' ? "'\\'" : *path == '$' ? "$" : *path == '#' ? "\\" : "", out);
        fputc(*path, out);
    }
    fputc('\'', out);
}

static bool skip(const char **text, const char *word) {
    bool found = strncmp(*text, word, strlen(word)) == 0;
    *text += found ? strlen(word) : 0;
    return found;
}

static ikb_status fill_in(fresh_files *set, const char *folder, const char *file,
                          const char *template, const blanks *values, ikb_error *error) {
    FILE *out;
    TRY(fresh_open(&out, set, folder, file, error));
    for (const char *text = embedded_text(plugin_templates, template); *text;) {
        if (skip(&text, "@NAME@")) {
            fputs(values->name, out);
        } else if (skip(&text, "@ISAS@")) {
            fputs(values->isas, out);
        } else if (skip(&text, "@INCLUDE@")) {
            write_path(out, values->include);
        } else if (skip(&text, "@SDK@")) {
            write_path(out, values->sdk);
        } else {
            fputc(*text++, out);
        }
    }
    return IKB_OK;
}

static ikb_status write_files(fresh_files *set, const char *folder, const char *name,
                              scaffold_kind kind, ikb_error *error) {
    blanks values = {.name = name, .isas = "scalar", .include = "", .sdk = ""};
    if (kind == SCAFFOLD_PYTHON) {
        return fill_in(set, folder, formatted(&set->memory, "%s.py", name), "solver.py", &values,
                       error);
    }
    bool on_lanes = kind == SCAFFOLD_LANES;
    if (isa_best() != IKB_ISA_SCALAR) {
        values.isas = formatted(&set->memory, "scalar %s", ikb_isa_name(isa_best()));
    }
    TRY(find_headers(&values, &set->memory, error));
    const char *source = formatted(&set->memory, "%s.c", name);
    TRY(fill_in(set, folder, source, on_lanes ? "lanes.c.in" : "plain.c.in", &values, error));
    TRY(fill_in(set, folder, "Makefile", on_lanes ? "lanes.mk.in" : "plain.mk.in", &values, error));
    return on_lanes ? fill_in(set, folder, "ikb_entry.c", "entry.c.in", &values, error) : IKB_OK;
}

ikb_status scaffold_write(const char *folder, const char *name, scaffold_kind kind,
                          ikb_error *error) {
    TRY(check_name(name, error));
    fresh_files set = {0};
    return fresh_finish(&set, write_files(&set, folder, name, kind, error), error);
}
