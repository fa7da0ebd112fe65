#include "scenarios/formats/fields.h"

#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "base/text.h"
#include "base/unicode.h"
#include "scenarios/formats/rotations.h"
#include "solvers/core/error.h"

/* Lower case, without punctuation or the accents of Latin-1, whether those are composed or not. */
static char *make_key(arena *memory, const char *name) {
    static const char unaccented[] =
        "aaaaaaAceeeeiiiiDnoooooXouuuuyTSaaaaaaAceeeeiiiiDnoooooQouuuuyTy";
    char *key = name ? TRY_NEW(memory, char, strlen(name) + 1) : NULL;
    if (!key) {
        return NULL;
    }
    char *to = key;
    for (const char *start = name; *start; start = name) {
        uint32_t code = utf8_next(&name);
        bool is_accent = code >= 0x300 && code < 0x340;
        if (code >= 0xC0 && code <= 0xFF) {
            *to++ = unaccented[code - 0xC0];
        } else if (code >= 'A' && code <= 'Z') {
            *to++ = (char)(code + 'a' - 'A');
        } else if (!is_accent && !strchr(" \t\n._-'\"", *start)) {
            to = mempcpy(to, start, (size_t)(name - start));
        }
    }
    *to = '\0';
    return key;
}

void fields_add(field_set *set, const char *owner, const char *part, int slot, quantity measures) {
    char *name = text_print(&set->memory, "%s%s%s", owner ? owner : "", owner && part ? "." : "",
                            part ? part : "");
    field added = {name, make_key(&set->memory, name), slot, measures};
    (void)TRY_APPEND(&set->memory, set->fields, added);
    set->slot_count = slot < set->slot_count ? set->slot_count : slot + 1;
}

ikb_status fields_index(field_set *set, ikb_error *error) {
    size_t count = (size_t)set->fields.count;
    set->by_name = TRY_NEW(&set->memory, named, count);
    set->by_key = TRY_NEW(&set->memory, named, count);
    TRY(arena_status(&set->memory, error));
    for (size_t i = 0; i < count; i++) {
        set->by_name[i] = (named){set->fields.items[i].name, (int)i};
        set->by_key[i] = (named){set->fields.items[i].key, (int)i};
    }
    names_sort(set->by_name, count);
    names_sort(set->by_key, count);
    return IKB_OK;
}

void fields_free(field_set *set) {
    arena_free(set->memory);
}

const char *fields_slot_name(const field_set *set, int slot) {
    for (int i = 0; i < set->fields.count; i++) {
        if (set->fields.items[i].slot == slot) {
            return set->fields.items[i].name;
        }
    }
    return "";
}

typedef struct known_unit {
    const char *spellings; /* each between spaces */
    quantity measures;
    double size; /* in metres, radians or seconds */
} known_unit;

static const known_unit units[] = {
    {" m metre metres meter meters ", QUANTITY_LENGTH, 1},
    {" cm centimetre centimetres centimeter centimeters ", QUANTITY_LENGTH, 0.01},
    {" mm millimetre millimetres millimeter millimeters ", QUANTITY_LENGTH, 0.001},
    {" um µm μm ", QUANTITY_LENGTH, 1e-6},
    {" in inch inches ", QUANTITY_LENGTH, 0.0254},
    {" ft foot feet ", QUANTITY_LENGTH, 0.3048},
    {" rad rads radian radians ", QUANTITY_ANGLE, 1},
    {" mrad ", QUANTITY_ANGLE, 0.001},
    {" deg degs degree degrees ° º ", QUANTITY_ANGLE, DEGREE},
    {" s sec secs second seconds ", QUANTITY_DURATION, 1},
    {" ms msec millisecond milliseconds ", QUANTITY_DURATION, 1e-3},
    {" us µs μs ", QUANTITY_DURATION, 1e-6},
    {" ns nsec ", QUANTITY_DURATION, 1e-9},
    {" - ", QUANTITY_PLAIN, 1}};

static const known_unit *find_unit(const char *text) {
    char padded[UNIT_TEXT_SIZE + 2];
    text += strspn(text, "([ ");
    int length = (int)strcspn(text, ")] ");
    if (length >= UNIT_TEXT_SIZE || text[length + (int)strspn(text + length, ")] ")]) {
        return NULL;
    }
    (void)snprintf(padded, sizeof padded, " %.*s ", length, text);
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        if (strcasestr(units[i].spellings, padded)) {
            return &units[i];
        }
    }
    return NULL;
}

bool text_is_unit(const char *text) {
    return find_unit(text);
}

ikb_status unit_factor(double *factor, const char *unit, quantity measures, double metres_per_unit,
                       ikb_error *error) {
    const known_unit *found = find_unit(unit);
    *factor = 1;
    if (!*unit || (found ? found->measures : measures) == QUANTITY_PLAIN) {
        return IKB_OK;
    }
    if (!found || found->measures != measures) {
        return FAIL(error, IKB_BAD_INPUT, "the unit '%s' does not fit; %s", unit,
                    measures == QUANTITY_LENGTH     ? "a length takes m, cm, mm, um, in or ft"
                    : measures == QUANTITY_ANGLE    ? "an angle takes rad, mrad or deg"
                    : measures == QUANTITY_DURATION ? "a time takes s, ms, us or ns"
                                                    : "this column takes none");
    }
    if (measures == QUANTITY_LENGTH && !(metres_per_unit > 0)) {
        return FAIL(error, IKB_BAD_INPUT,
                    "the rig's file does not state its unit, so '%s' cannot be converted; give "
                    "lengths in the rig's own units, with no unit in the header",
                    unit);
    }
    *factor = found->size / (measures == QUANTITY_LENGTH ? metres_per_unit : 1);
    return IKB_OK;
}

static void look_up(heading *match, const field_set *set, const named *index, const char *text) {
    const named *end = index + set->fields.count;
    const named *found = names_find(index, (size_t)set->fields.count, text);
    for (; found && found < end && !match->rival && strcmp(found->name, text) == 0; found++) {
        const field *each = &set->fields.items[found->index];
        match->field = match->field ? match->field : each;
        match->rival = each->slot != match->field->slot ? each : NULL;
    }
}

/* Matches the first `length` characters of `text`. */
static ikb_status match_name(heading *match, const field_set *set, const char *text, size_t length,
                             ikb_error *error) {
    char *name = strndup(text, length);
    char *key = make_key(NULL, name);
    bool made = name && key;
    if (made) {
        /* The apostrophe is csv_write_text's guard against formulas. */
        look_up(match, set, set->by_name, name + (*name == '\''));
    }
    if (made && !match->field && *key) {
        look_up(match, set, set->by_key, key);
    }
    free(name);
    free(key);
    return made ? IKB_OK : FAIL_MEMORY(error);
}

/* Where the unit starts in "x (mm)", "x[mm]", "x_mm", "x/mm" or "x mm"; NULL if there is none. */
static const char *find_unit_suffix(const char *text) {
    size_t length = strlen(text);
    bool bracketed = length > 0 && strchr(")]", text[length - 1]);
    for (size_t back = 1; back <= length && back < UNIT_TEXT_SIZE; back++) {
        const char *at = text + length - back;
        if (bracketed ? strchr("([", *at) != NULL : strchr(" _/.\n", *at) && text_is_unit(at + 1)) {
            return at;
        }
    }
    return NULL;
}

ikb_status heading_match(heading *match, const field_set *set, const char *text, ikb_error *error) {
    *match = (heading){0};
    TRY(match_name(match, set, text, strlen(text), error));
    const char *suffix = match->field ? NULL : find_unit_suffix(text);
    if (!suffix) {
        return IKB_OK;
    }
    (void)snprintf(match->unit, sizeof match->unit, "%.*s", (int)strcspn(suffix + 1, ")]"),
                   suffix + 1);
    size_t length = (size_t)(suffix - text);
    return match_name(match, set, text, length - (length > 0 && text[length - 1] == ' '), error);
}
