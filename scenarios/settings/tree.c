#include "scenarios/settings/tree.h"

#include <stdarg.h>
#include <stdio.h>

setting *setting_new(arena *memory, setting_kind kind, const setting *place) {
    setting *made = place ? ARENA_NEW(memory, setting, 1) : NULL;
    if (made) {
        *made = (setting){.kind = kind, .source = place->source, .line = place->line};
    }
    return made;
}

setting *setting_new_text(arena *memory, const char *text, const setting *place) {
    setting *made = text ? setting_new(memory, SETTING_TEXT, place) : NULL;
    if (made) {
        made->text = text;
    }
    return made;
}

setting *setting_copy(arena *memory, const setting *original) {
    setting *copy = original ? setting_new(memory, original->kind, original) : NULL;
    if (copy) {
        copy->key = original->key;
        copy->text = original->text;
        SETTING_EACH(child, original) {
            setting_append(copy, setting_copy(memory, child));
        }
    }
    return copy;
}

setting *setting_find(const setting *map, const char *key) {
    setting *entry = map && map->kind == SETTING_MAP ? map->first : NULL;
    while (entry && strcmp(entry->key, key) != 0) {
        entry = entry->next;
    }
    return entry;
}

void setting_append(setting *parent, setting *child) {
    if (!parent || !child) {
        return;
    }
    *(parent->last ? &parent->last->next : &parent->first) = child;
    parent->last = child;
    parent->count++;
    child->parent = parent;
    child->next = NULL;
}

void setting_remove(setting *map, const char *key) {
    setting *entry = setting_find(map, key);
    if (!entry) {
        return;
    }
    setting *before = NULL;
    for (setting *other = map->first; other != entry; other = other->next) {
        before = other;
    }
    *(before ? &before->next : &map->first) = entry->next;
    map->last = entry->next ? map->last : before;
    map->count--;
}

void setting_put(setting *map, const char *key, setting *value) {
    if (value) {
        setting_remove(map, key);
        value->key = key;
        setting_append(map, value);
    }
}

void setting_merge(setting *map, setting *over) {
    for (setting *entry = over ? over->first : NULL, *next; entry; entry = next) {
        next = entry->next;
        setting *under = setting_find(map, entry->key);
        if (under && under->kind == SETTING_MAP && entry->kind == SETTING_MAP) {
            setting_merge(under, entry);
        } else {
            setting_put(map, entry->key, entry);
        }
    }
}
