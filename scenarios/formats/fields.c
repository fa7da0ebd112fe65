#include "scenarios/formats/fields.h"

#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "scenarios/formats/rotations.h"
#include "solvers/core/error.h"

/* Lower case, without punctuation or the accents of Latin-1, whether those are composed or not. */
static char *make_key(const char *name, size_t length) {
    static const char unaccented[] =
        "aaaaaaAceeeeiiiiDnoooooXouuuuyTSaaaaaaAceeeeiiiiDnoooooQouuuuyTy";
    char *key = malloc(length + 1);
    if (!key) {
        return NULL;
    }
    char *to = key;
    for (size_t i = 0; i < length; i++) {
        unsigned char byte = (unsigned char)name[i];
        if (byte == 0xC3 && i + 1 < length) {
            *to++ = unaccented[name[++i] & 0x3F];
        } else if (byte == 0xCC) {
            i++;
        } else if (!strchr(" \t\n._-'\"", byte)) {
            *to++ = (char)(byte >= 'A' && byte <= 'Z' ? byte + 'a' - 'A' : byte);
        }
    }
    *to = '\0';
    return key;
}

void fields_add(field_set *set, const char *owner, const char *part, int slot, quantity measures) {
    char *name;
    field *added = list_add(&set->fields, 1, sizeof *added);
    if (!added || asprintf(&name, "%s%s%s", owner ? owner : "", owner && part ? "." : "",
                           part ? part : "") < 0) {
        set->out_of_memory = true;
        return;
    }
    *added = (field){name, make_key(name, strlen(name)), slot, measures};
    set->out_of_memory = set->out_of_memory || !added->key;
    set->slot_count = slot < set->slot_count ? set->slot_count : slot + 1;
}

const field *fields_at(const field_set *set, size_t index) {
    return (const field *)set->fields.items + index;
}

ikb_status fields_index(field_set *set, ikb_error *error) {
    size_t count = set->fields.count;
    set->by_name = calloc(count + 1, sizeof(named));
    set->by_key = calloc(count + 1, sizeof(named));
    if (set->out_of_memory || !set->by_name || !set->by_key) {
        return FAIL_MEMORY(error);
    }
    for (size_t i = 0; i < count; i++) {
        set->by_name[i] = (named){fields_at(set, i)->name, (int)i};
        set->by_key[i] = (named){fields_at(set, i)->key, (int)i};
    }
    names_sort(set->by_name, count);
    names_sort(set->by_key, count);
    return IKB_OK;
}

void fields_free(field_set *set) {
    for (size_t i = 0; i < set->fields.count; i++) {
        free(fields_at(set, i)->name);
        free(fields_at(set, i)->key);
    }
    free(set->fields.items);
    free(set->by_name);
    free(set->by_key);
}

const char *fields_slot_name(const field_set *set, int slot) {
    for (size_t i = 0; i < set->fields.count; i++) {
        if (fields_at(set, i)->slot == slot) {
            return fields_at(set, i)->name;
        }
    }
    return "";
}

typedef struct known_unit {
    const char *spellings; /* each between spaces */
    quantity measures;
    double size; /* in metres or radians */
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
                    measures == QUANTITY_LENGTH  ? "a length takes m, cm, mm, um, in or ft"
                    : measures == QUANTITY_ANGLE ? "an angle takes rad, mrad or deg"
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
    const named *found = names_find(index, set->fields.count, text);
    for (; found && found < end && !match->rival && strcmp(found->name, text) == 0; found++) {
        const field *each = fields_at(set, (size_t)found->index);
        match->field = match->field ? match->field : each;
        match->rival = each->slot != match->field->slot ? each : NULL;
    }
}

/* Matches the first `length` characters of `text`. */
static ikb_status match_name(heading *match, const field_set *set, const char *text, size_t length,
                             ikb_error *error) {
    char *name = strndup(text, length);
    char *key = make_key(text, length);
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
