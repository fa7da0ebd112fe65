/* The columns that a table may have, and how a heading is matched to one. */
#ifndef IKBENCH_FORMATS_FIELDS_H
#define IKBENCH_FORMATS_FIELDS_H

#include "base/list.h"
#include "scenarios/formats/name_index.h"

typedef enum quantity {
    QUANTITY_PLAIN,
    QUANTITY_LENGTH,
    QUANTITY_ANGLE,
    QUANTITY_DURATION
} quantity;

/* One name for a value of a row. A slot's first field is its proper name; others are aliases. */
typedef struct field {
    char *name;
    char *key; /* the name without case, accents or punctuation */
    int slot;
    quantity quantity;
} field;

/* Start from zero, add the fields, then index them. */
typedef struct field_set {
    arena memory; /* fields_index reports when it has run out */
    LIST(field) fields;
    int slot_count;
    named *by_name, *by_key;
} field_set;

/* The name is OWNER.PART, or just one of them if the other is NULL. */
void fields_add(field_set *set, const char *owner, const char *part, int slot, quantity measures);
ikb_status fields_index(field_set *set, ikb_error *error);
void fields_free(field_set *set);
const char *fields_slot_name(const field_set *set, int slot);

enum { UNIT_TEXT_SIZE = 24 };

typedef struct heading {
    const field *field; /* NULL if the text names none */
    const field *rival; /* another that it names just as well, or NULL */
    char unit[UNIT_TEXT_SIZE];
} heading;

/* An exact name wins; then case, accents and punctuation are ignored; then a unit at the end is set
 * apart.
 */
ikb_status heading_match(heading *match, const field_set *set, const char *text, ikb_error *error);

/* Whether `text` is a unit, with or without brackets. */
bool text_is_unit(const char *text);
/* What a value in `unit` is multiplied by for the rig's units, radians or seconds. */
ikb_status unit_factor(double *factor, const char *unit, quantity measures, double metres_per_unit,
                       ikb_error *error);

#endif
