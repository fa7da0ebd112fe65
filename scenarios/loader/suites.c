/* Finds scenarios by name or path, and follows suites and `extends` to their flat settings. */
#include <unistd.h>

#include "base/embedded.h"
#include "scenarios/loader/layers.h"
#include "scenarios/settings/document.h"
#include "solvers/core/suggest.h"

enum { REFERENCE_DEPTH_LIMIT = 32, ENTRY_LIMIT = 10000 };

extern const embedded_file builtin_suites[];

typedef struct expansion {
    arena *memory;
    setting *builtins; /* each suite under its name, once one is needed */
    int depth, entry_count;
    ikb_error *error;
} expansion;

/* Where an entry stands. */
typedef struct home {
    const setting *suite; /* or NULL */
    const char *path;     /* NULL for a built-in one */
} home;

static ikb_status expand_entry(setting *flat, expansion *state, const setting *entry, home where);

static ikb_status parse_builtins(expansion *state) {
    if (state->builtins) {
        return IKB_OK;
    }
    state->builtins = setting_new(state->memory, SETTING_MAP, &(setting){.source = "built-in"});
    for (const embedded_file *file = builtin_suites; file->name; file++) {
        setting *suite;
        TRY(document_parse(&suite, state->memory, file->text, file->name, state->error));
        const char *name = path_stem(state->memory, file->name);
        TRY(arena_status(state->memory, state->error));
        setting_put(state->builtins, name, suite);
    }
    return IKB_OK;
}

/* The suite's entry of that name, among those before `end`. */
static const setting *find_entry(const setting *suite, const char *name, const setting *end) {
    const setting *entries = setting_get(suite, "scenarios");
    for (const setting *entry = entries ? entries->first : NULL; entry && entry != end;
         entry = entry->next) {
        if (setting_is(setting_get(entry, "name"), name)) {
            return entry;
        }
    }
    return NULL;
}

static ikb_status expand_suite(setting *flat, expansion *state, home where) {
    const setting *entries;
    TRY(setting_keys(where.suite, WORDS("name", "description", "defaults", "scenarios"),
                     state->error));
    const setting *defaults = setting_get(where.suite, "defaults");
    TRY(setting_expect(defaults, SETTING_MAP, state->error));
    if (setting_get(defaults, "extends")) {
        return SETTING_FAIL(defaults, state->error, "'extends' belongs in each scenario");
    }
    TRY(setting_require(&entries, where.suite, "scenarios", state->error));
    TRY(setting_expect(entries, SETTING_LIST, state->error));
    if (entries->count == 0) {
        return SETTING_FAIL(entries, state->error, "a suite needs at least one scenario");
    }
    SETTING_EACH(entry, entries) {
        TRY(expand_entry(flat, state, entry, where));
    }
    return IKB_OK;
}

static ikb_status expand_file(setting *flat, expansion *state, const char *path) {
    setting *root;
    TRY(document_read(&root, state->memory, path, state->error));
    if (setting_find(root, "scenarios")) {
        return expand_suite(flat, state, (home){root, path});
    }
    if (!setting_get(root, "name") && !setting_get(root, "extends")) {
        setting_put(root, "name",
                    setting_new_text(state->memory, path_stem(state->memory, path), root));
    }
    return expand_entry(flat, state, root, (home){NULL, path});
}

static void offer_entries(suggestion *nearest, const setting *suite) {
    SETTING_EACH(entry, setting_get(suite, "scenarios")) {
        const setting *name = setting_get(entry, "name");
        if (name && name->text) {
            suggestion_offer(nearest, name->text);
        }
    }
}

static ikb_status refuse_name(expansion *state, const setting *name, const setting *own_suite) {
    suggestion nearest = {.typed = name->text};
    offer_entries(&nearest, own_suite);
    SETTING_EACH(suite, state->builtins) {
        suggestion_offer(&nearest, suite->key);
        offer_entries(&nearest, suite);
    }
    error_set(state->error, "'%.200s' is no scenario, suite or file", name->text);
    suggestion_append(state->error, &nearest);
    setting_locate(name->source ? name : NULL, state->error);
    return IKB_BAD_INPUT;
}

static ikb_status expand_path(setting *flat, expansion *state, const setting *name, home where) {
    const char *path =
        where.path ? path_resolve(state->memory, name->text, where.path) : name->text;
    bool exists = access(path, F_OK) == 0;
    if (!exists && !path_is_yaml(path) && !strchr(name->text, '/')) {
        return refuse_name(state, name, where.suite);
    }
    ikb_status status = expand_file(flat, state, path);
    if (status != IKB_OK && !exists && name->source) {
        setting_locate(name, state->error);
    } else if (status != IKB_OK && exists && !path_is_yaml(path)) {
        error_append(state->error, "; a scenario is a YAML file, and a rig goes after --rig");
    }
    return status;
}

/* `entry` holds the name, and may refer to the entries before it in its own suite. */
static ikb_status expand_name(setting *flat, expansion *state, const setting *name,
                              const setting *entry, home where) {
    TRY(setting_expect(name, SETTING_TEXT, state->error));
    const setting *found = find_entry(where.suite, name->text, entry);
    if (found) {
        return expand_entry(flat, state, found, where);
    }
    TRY(parse_builtins(state));
    SETTING_EACH(suite, state->builtins) {
        if (strcmp(suite->key, name->text) == 0) {
            return expand_suite(flat, state, (home){suite, NULL});
        }
        found = find_entry(suite, name->text, NULL);
        if (found) {
            return expand_entry(flat, state, found, (home){suite, NULL});
        }
    }
    return expand_path(flat, state, name, where);
}

static ikb_status expand_map(setting *flat, expansion *state, const setting *entry, home where) {
    TRY(setting_expect(entry, SETTING_MAP, state->error));
    setting *bases = setting_new(state->memory, SETTING_LIST, entry);
    const setting *extended = setting_get(entry, "extends");
    if (extended) {
        TRY(expand_name(bases, state, extended, entry, where));
    } else {
        setting_append(bases, setting_new(state->memory, SETTING_MAP, entry));
    }
    if (!bases || state->memory->failed) {
        return FAIL_MEMORY(state->error);
    }
    if (extended && bases->count > 1 && setting_get(entry, "name")) {
        return SETTING_FAIL(extended, state->error,
                            "'%s' has %d scenarios, which cannot all take one name", extended->text,
                            bases->count);
    }
    /* An entry of the same suite already stands on its defaults. */
    bool extends_sibling = extended && find_entry(where.suite, extended->text, entry);
    const setting *defaults = extends_sibling ? NULL : setting_get(where.suite, "defaults");
    for (setting *base = bases->first, *next; base; base = next) {
        next = base->next;
        TRY(layer_apply(base, state->memory, defaults, where.path, state->error));
        TRY(layer_apply(base, state->memory, entry, where.path, state->error));
        base->source = entry->source;
        base->line = entry->line;
        setting_append(flat, base);
    }
    return IKB_OK;
}

static ikb_status expand_entry(setting *flat, expansion *state, const setting *entry, home where) {
    if (state->depth == REFERENCE_DEPTH_LIMIT) {
        return SETTING_FAIL(entry, state->error,
                            "scenarios refer to each other in a cycle, or more than %d deep",
                            REFERENCE_DEPTH_LIMIT);
    }
    if (++state->entry_count > ENTRY_LIMIT) {
        return SETTING_FAIL(entry, state->error, "there are more than %d scenarios", ENTRY_LIMIT);
    }
    state->depth++;
    ikb_status status = entry->kind == SETTING_TEXT ? expand_name(flat, state, entry, entry, where)
                                                    : expand_map(flat, state, entry, where);
    state->depth--;
    return status;
}

ikb_status layers_expand(setting *flat, arena *memory, const char *source, ikb_error *error) {
    expansion state = {.memory = memory, .error = error};
    const setting name = {.kind = SETTING_TEXT, .text = source};
    return expand_name(flat, &state, &name, NULL, (home){0});
}

static const char *text_of(const setting *map, const char *key) {
    const setting *value = setting_get(map, key);
    return value && value->text ? value->text : "";
}

static ikb_status visit_suites(expansion *state, builtin_visitor *visit, void *context) {
    TRY(parse_builtins(state));
    SETTING_EACH(suite, state->builtins) {
        setting flat = {.kind = SETTING_LIST};
        TRY(expand_suite(&flat, state, (home){suite, NULL}));
        for (const setting *each = flat.first; each; each = each->next) {
            visit(context, suite->key, text_of(each, "name"), text_of(each, "description"));
        }
    }
    return IKB_OK;
}

ikb_status builtins_visit(builtin_visitor *visit, void *context, ikb_error *error) {
    arena memory = {0};
    ikb_status status =
        visit_suites(&(expansion){.memory = &memory, .error = error}, visit, context);
    arena_free(memory);
    return status;
}
