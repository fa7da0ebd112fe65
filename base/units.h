/* Numbers with a unit, such as 20ms or 1 mm. */
#ifndef IKBENCH_BASE_UNITS_H
#define IKBENCH_BASE_UNITS_H

typedef struct unit {
    const char *suffix; /* "" for a bare number; NULL ends a list */
    double size;
} unit;

/* In seconds. A bare number is seconds. */
extern const unit TIME_UNITS[];

/* Reads a finite number and one of `units`, as number * size. Gives the unit, or NULL. */
const unit *text_to_quantity(double *quantity, const char *text, const unit *units);

#endif
