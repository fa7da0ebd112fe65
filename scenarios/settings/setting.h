/* The values of a YAML file as a tree, read through getters whose errors name the file and line.
 *
 * Every getter takes NULL for an absent setting, and then leaves its output alone. So set the
 * default first, and chain: setting_flag(&loop, setting_get(section, "loop"), error). */
#ifndef IKBENCH_SETTINGS_SETTING_H
#define IKBENCH_SETTINGS_SETTING_H

#include "solvers/core/error.h"

typedef enum setting_kind { SETTING_EMPTY, SETTING_TEXT, SETTING_LIST, SETTING_MAP } setting_kind;

typedef struct setting {
    setting_kind kind;
    const char *key;  /* in its map, or NULL */
    const char *text; /* of a SETTING_TEXT, or NULL */
    struct setting *parent, *first, *last, *next;
    int count;          /* of children */
    const char *source; /* a file's path, or the flag that gave the value */
    int line;           /* from 1; 0 for a flag */
} setting;

/* Visits the items of a list or the entries of a map, and nothing if `parent` is NULL. */
#define SETTING_EACH(child, parent)                                                                \
    for (const setting *(child) = (parent) ? (parent)->first : NULL; (child);                      \
         (child) = (child)->next)

/* A NULL-terminated list of words, for setting_keys and setting_choice. */
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Gives IKB_BAD_INPUT, with "FILE:LINE: KEY: " before the message. */
#define SETTING_FAIL(at, error, ...)                                                               \
    (error_set(error, __VA_ARGS__), setting_locate(at, error), IKB_BAD_INPUT)

/* Like TRY, and adds the setting's place to the message of a failure. */
#define SETTING_TRY(at, error, call)                                                               \
    do {                                                                                           \
        ikb_status setting_status = (call);                                                        \
        if (setting_status != IKB_OK) {                                                            \
            setting_locate(at, error);                                                             \
            return setting_status;                                                                 \
        }                                                                                          \
    } while (0)

void setting_locate(const setting *at, ikb_error *error);

/* NULL if `map` is NULL or no map, or if the key is absent or has an empty value. */
const setting *setting_get(const setting *map, const char *key);
/* Refuses anything but a map with only these keys, and suggests the nearest. */
ikb_status setting_keys(const setting *map, const char *const *keys, ikb_error *error);
/* Refuses a map that lacks the key. */
ikb_status setting_require(const setting **value, const setting *map, const char *key,
                           ikb_error *error);
ikb_status setting_expect(const setting *value, setting_kind kind, ikb_error *error);

/* The text lives as long as the tree. */
ikb_status setting_text(const char **text, const setting *value, ikb_error *error);
ikb_status setting_flag(bool *flag, const setting *value, ikb_error *error);
/* The index of one of `words`. */
ikb_status setting_choice(int *index, const setting *value, const char *const *words,
                          ikb_error *error);
/* A finite number in [lower, upper]. */
ikb_status setting_number(double *number, const setting *value, double lower, double upper,
                          ikb_error *error);
ikb_status setting_integer(int *number, const setting *value, int lower, int upper,
                           ikb_error *error);
ikb_status setting_count(uint64_t *number, const setting *value, uint64_t lower, uint64_t upper,
                         ikb_error *error);
/* A list of exactly `count` finite numbers. */
ikb_status setting_numbers(double *numbers, int count, const setting *value, ikb_error *error);
/* An axis such as `x` or `-z`, or three numbers that are not all zero. */
ikb_status setting_direction(double direction[3], const setting *value, ikb_error *error);
/* A unit quaternion, from [qx, qy, qz, qw] or from [roll, pitch, yaw] as in URDF. */
ikb_status setting_rotation(double rotation[4], const setting *value, ikb_error *error);

/* Radians, from a bare number or one with `rad` or `deg`. */
ikb_status setting_angle(double *radians, const setting *value, ikb_error *error);
/* Seconds, from a bare number or one with `s`, `ms`, `us` or `ns`. */
ikb_status setting_duration(double *seconds, const setting *value, ikb_error *error);

/* What lengths can be measured in. 0 for what is not known. */
typedef struct length_units {
    double metres_per_unit;
    double reach;
} length_units;

/* The rig's units, from a bare number or one with `mm`, `cm`, `m` or `reach`. */
ikb_status setting_length(double *length, const setting *value, length_units known,
                          ikb_error *error);
/* A list of three lengths. */
ikb_status setting_point(double point[3], const setting *value, length_units known,
                         ikb_error *error);

/* The joint that carries the named link, or else has that name. Suggests the nearest names. */
ikb_status setting_link(int *joint, const setting *value, const ikb_rig *rig, ikb_error *error);

#endif
