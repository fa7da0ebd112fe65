/* Making and editing trees of settings.
 *
 * All memory belongs to an arena. When it runs out the arena is marked and NULL is returned, which
 * every function here accepts in turn, so a caller checks once, with arena_status(). */
#ifndef IKBENCH_SETTINGS_TREE_H
#define IKBENCH_SETTINGS_TREE_H

#include "base/text.h"
#include "scenarios/settings/setting.h"

/* Both take their source and line from `place`. `text` is not copied. */
setting *setting_new(arena *memory, setting_kind kind, const setting *place);
setting *setting_new_text(arena *memory, const char *text, const setting *place);
setting *setting_copy(arena *memory, const setting *original);

/* Like setting_get, but also finds an empty value. */
setting *setting_find(const setting *map, const char *key);
void setting_append(setting *parent, setting *child);
/* Replaces any value of that key. */
void setting_put(setting *map, const char *key, setting *value);
void setting_remove(setting *map, const char *key);
/* Moves every entry of `over`, which is then spent, to `map`. Maps in both are merged too. */
void setting_merge(setting *map, setting *over);

/* For a key that takes either a list or a single item. */
static inline const setting *setting_first_of(const setting *value) {
    return value && value->kind == SETTING_LIST ? value->first : value;
}

#define SETTING_EACH_OF(item, value)                                                               \
    for (const setting *(item) = setting_first_of(value); (item);                                  \
         (item) = (item) == (value) ? NULL : (item)->next)

/* An entry's key as a value, for a map whose keys are names. */
static inline setting setting_key_of(const setting *entry) {
    return (setting){.kind = SETTING_TEXT,
                     .text = entry->key,
                     .parent = entry->parent,
                     .source = entry->source,
                     .line = entry->line};
}

static inline bool setting_is(const setting *value, const char *text) {
    return value && value->kind == SETTING_TEXT && strcmp(value->text, text) == 0;
}

#endif
