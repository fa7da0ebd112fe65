/* Typed reading of settings. */
#include "scenarios/settings/setting.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

#include "base/numbers.h"
#include "base/units.h"
#include "scenarios/settings/tree.h"
#include "solvers/core/geometry.h"
#include "solvers/core/suggest.h"

enum { LONGEST_NUMBER = 408 }; /* the largest double written out in full, and a unit */

void setting_locate(const setting *at, ikb_error *error) {
    if (!at) {
        return;
    }
    if (at->line == 0) {
        error_prefix(error, "%s: ", at->source);
        return;
    }
    const setting *named = at;
    while (named && !named->key) {
        named = named->parent;
    }
    if (named) {
        error_prefix(error, "%.80s: ", named->key);
    }
    error_prefix(error, "%s:%d: ", at->source, at->line);
}

const setting *setting_get(const setting *map, const char *key) {
    const setting *value = setting_find(map, key);
    return value && value->kind != SETTING_EMPTY ? value : NULL;
}

ikb_status setting_expect(const setting *value, setting_kind kind, ikb_error *error) {
    static const char *const names[] = {[SETTING_EMPTY] = "nothing",
                                        [SETTING_TEXT] = "a single value",
                                        [SETTING_LIST] = "a list",
                                        [SETTING_MAP] = "keys with values"};
    if (!value || value->kind == kind) {
        return IKB_OK;
    }
    if (value->kind == SETTING_TEXT) {
        return SETTING_FAIL(value, error, "expected %s, not '%.80s'", names[kind], value->text);
    }
    return SETTING_FAIL(value, error, "expected %s, not %s", names[kind], names[value->kind]);
}

static int find_word(const char *const *words, const char *word) {
    for (int i = 0; words[i]; i++) {
        if (strcmp(words[i], word) == 0) {
            return i;
        }
    }
    return -1;
}

static void advise_words(ikb_error *error, const char *const *words, const char *typed) {
    suggestion nearest = {.typed = typed};
    for (int i = 0; words[i]; i++) {
        suggestion_offer(&nearest, words[i]);
    }
    suggestion_append(error, &nearest);
    for (int i = 0; words[i]; i++) {
        error_append(error, "%s%s%s", i == 0 ? " (one of " : ", ", words[i],
                     words[i + 1] ? "" : ")");
    }
}

ikb_status setting_keys(const setting *map, const char *const *keys, ikb_error *error) {
    TRY(setting_expect(map, SETTING_MAP, error));
    SETTING_EACH(entry, map) {
        if (find_word(keys, entry->key) >= 0) {
            continue;
        }
        error_set(error, "unknown key '%.80s'", entry->key);
        if (entry->kind == SETTING_EMPTY && entry->key[0] >= '0' && entry->key[0] <= '9') {
            error_append(error, "; write decimals with a point, as a comma ends a value");
        } else {
            advise_words(error, keys, entry->key);
        }
        setting_locate(&(setting){.source = entry->source, .line = entry->line, .key = map->key},
                       error);
        return IKB_BAD_INPUT;
    }
    return IKB_OK;
}

ikb_status setting_require(const setting **value, const setting *map, const char *key,
                           ikb_error *error) {
    *value = setting_get(map, key);
    return *value ? IKB_OK : SETTING_FAIL(map, error, "'%s' is missing", key);
}

ikb_status setting_text(const char **text, const setting *value, ikb_error *error) {
    TRY(setting_expect(value, SETTING_TEXT, error));
    if (value) {
        *text = value->text;
    }
    return IKB_OK;
}

ikb_status setting_choice(int *index, const setting *value, const char *const *words,
                          ikb_error *error) {
    TRY(setting_expect(value, SETTING_TEXT, error));
    if (!value) {
        return IKB_OK;
    }
    int found = find_word(words, value->text);
    if (found < 0) {
        error_set(error, "unknown value '%.80s'", value->text);
        advise_words(error, words, value->text);
        setting_locate(value, error);
        return IKB_BAD_INPUT;
    }
    *index = found;
    return IKB_OK;
}

ikb_status setting_flag(bool *flag, const setting *value, ikb_error *error) {
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on"};
    TRY(setting_expect(value, SETTING_TEXT, error));
    if (!value) {
        return IKB_OK;
    }
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (strcasecmp(value->text, words[i]) == 0) {
            *flag = i % 2;
            return IKB_OK;
        }
    }
    return SETTING_FAIL(value, error, "expected true or false, not '%.80s'", value->text);
}

/* Copies `text` without trailing spaces and the underscores that YAML allows between digits. */
static bool strip_number(char plain[LONGEST_NUMBER], const char *text) {
    size_t length = strlen(text);
    while (length > 0 && text[length - 1] == ' ') {
        length--;
    }
    size_t kept = 0;
    for (size_t i = 0; i < length && kept + 1 < LONGEST_NUMBER; i++) {
        if (text[i] != '_' || i == 0) {
            plain[kept++] = text[i];
        }
    }
    plain[kept] = '\0';
    return length < LONGEST_NUMBER;
}

/* A finite number with one of the suffixes, which end with a NULL one. A unit of size 0 is
 * one that cannot be converted. */
static ikb_status read_quantity(double *quantity, const setting *value, const unit *units,
                                const char *expected, ikb_error *error) {
    TRY(setting_expect(value, SETTING_TEXT, error));
    if (!value) {
        return IKB_OK;
    }
    char plain[LONGEST_NUMBER];
    double read = 0;
    const unit *given =
        strip_number(plain, value->text) ? text_to_quantity(&read, plain, units) : NULL;
    if (!given || !text_ends_with(value->text, given->suffix)) {
        return SETTING_FAIL(
            value, error, "expected %s, not '%.80s'%s", expected, value->text,
            strchr(value->text, ',') ? "; write numbers without commas, as in 1000.5" : "");
    }
    if (given->size == 0) {
        return SETTING_FAIL(value, error,
                            "'%s' is not known in this rig's units; give a bare number",
                            given->suffix);
    }
    *quantity = read;
    return IKB_OK;
}

ikb_status setting_number(double *number, const setting *value, double lower, double upper,
                          ikb_error *error) {
    static const unit bare[] = {{"", 1}, {0}};
    TRY(read_quantity(number, value, bare, "a finite number", error));
    if (!value || (*number >= lower && *number <= upper)) {
        return IKB_OK;
    }
    if (isinf(upper)) {
        return SETTING_FAIL(value, error, "must be at least %.10g, not %s", lower, value->text);
    }
    return SETTING_FAIL(value, error, "must be from %.10g to %.10g, not %s", lower, upper,
                        value->text);
}

ikb_status setting_integer(int *number, const setting *value, int lower, int upper,
                           ikb_error *error) {
    if (!value) {
        return IKB_OK;
    }
    double real = 0;
    TRY(setting_number(&real, value, lower, upper, error));
    if (real != floor(real)) {
        return SETTING_FAIL(value, error, "expected a whole number, not '%.80s'", value->text);
    }
    *number = (int)real;
    return IKB_OK;
}

/* Digits are read as they stand, since a double cannot hold every 64-bit seed. */
static bool parse_count(uint64_t *number, const char *text) {
    char plain[LONGEST_NUMBER];
    if (!strip_number(plain, text)) {
        return false;
    }
    if (plain[0] && plain[strspn(plain, "0123456789")] == '\0') {
        errno = 0;
        *number = strtoull(plain, NULL, 10);
        return errno == 0;
    }
    double real;
    if (!text_to_number(&real, plain) || !(real >= 0 && real <= 0x1p53) || real != floor(real)) {
        return false;
    }
    *number = (uint64_t)real;
    return true;
}

ikb_status setting_count(uint64_t *number, const setting *value, uint64_t lower, uint64_t upper,
                         ikb_error *error) {
    TRY(setting_expect(value, SETTING_TEXT, error));
    if (value && (!parse_count(number, value->text) || *number < lower || *number > upper)) {
        return SETTING_FAIL(value, error,
                            "expected a whole number from %" PRIu64 " to %" PRIu64 ", not '%.80s'",
                            lower, upper, value->text);
    }
    return IKB_OK;
}

ikb_status setting_numbers(double *numbers, int count, const setting *value, ikb_error *error) {
    if (value && (value->kind != SETTING_LIST || value->count != count)) {
        return SETTING_FAIL(value, error, "expected a list of %d numbers", count);
    }
    SETTING_EACH(item, value) {
        TRY(setting_number(numbers++, item, -HUGE_VAL, HUGE_VAL, error));
    }
    return IKB_OK;
}

ikb_status setting_direction(double direction[3], const setting *value, ikb_error *error) {
    if (value && value->kind == SETTING_TEXT) {
        int axis = 0;
        TRY(setting_choice(&axis, value, WORDS("x", "y", "z", "-x", "-y", "-z"), error));
        memset(direction, 0, 3 * sizeof *direction);
        direction[axis % 3] = axis < 3 ? 1 : -1;
        return IKB_OK;
    }
    TRY(setting_numbers(direction, 3, value, error));
    if (value && !isnormal(vec3_length(vec3_read(direction)))) {
        return SETTING_FAIL(value, error, "a direction cannot be zero");
    }
    return IKB_OK;
}

ikb_status setting_angle(double *radians, const setting *value, ikb_error *error) {
    static const unit units[] = {{"", 1}, {"rad", 1}, {"deg", PI / 180}, {"°", PI / 180}, {0}};
    return read_quantity(radians, value, units, "an angle such as 0.5, 0.5rad or 30deg", error);
}

ikb_status setting_duration(double *seconds, const setting *value, ikb_error *error) {
    return read_quantity(seconds, value, TIME_UNITS, "a time such as 0.5, 0.5s or 20ms", error);
}

ikb_status setting_length(double *length, const setting *value, length_units known,
                          ikb_error *error) {
    double metre = known.metres_per_unit > 0 ? 1 / known.metres_per_unit : 0;
    const unit units[] = {{"", 1},      {"mm", metre / 1000},   {"cm", metre / 100},
                          {"m", metre}, {"reach", known.reach}, {0}};
    return read_quantity(length, value, units, "a length such as 0.01, 1mm, 1cm or 0.01m", error);
}

ikb_status setting_point(double point[3], const setting *value, length_units known,
                         ikb_error *error) {
    if (value && (value->kind != SETTING_LIST || value->count != 3)) {
        return SETTING_FAIL(value, error, "expected [x, y, z]");
    }
    SETTING_EACH(item, value) {
        TRY(setting_length(point++, item, known, error));
    }
    return IKB_OK;
}

ikb_status setting_rotation(double rotation[4], const setting *value, ikb_error *error) {
    if (!value) {
        return IKB_OK;
    }
    if (value->kind != SETTING_LIST || value->count < 3 || value->count > 4) {
        return SETTING_FAIL(value, error, "expected [roll, pitch, yaw] or [qx, qy, qz, qw]");
    }
    if (value->count == 4) {
        TRY(setting_numbers(rotation, 4, value, error));
        quat given = quat_read(rotation);
        if (!isnormal(quat_dot(given, given))) {
            return SETTING_FAIL(value, error, "this quaternion is no rotation");
        }
        quat_write(rotation, quat_unit(given));
        return IKB_OK;
    }
    quat turn = QUAT_IDENTITY;
    int axis = 0;
    SETTING_EACH(item, value) {
        double angle = 0;
        TRY(setting_angle(&angle, item, error));
        turn = quat_mul(quat_about((vec3){axis == 0, axis == 1, axis == 2}, angle), turn);
        axis++;
    }
    quat_write(rotation, turn);
    return IKB_OK;
}

ikb_status setting_link(int *joint, const setting *value, const ikb_rig *rig, ikb_error *error) {
    TRY(setting_expect(value, SETTING_TEXT, error));
    if (!value) {
        return IKB_OK;
    }
    *joint = ikb_rig_find_link(rig, value->text);
    *joint = *joint >= 0 ? *joint : ikb_rig_find_joint(rig, value->text);
    if (*joint >= 0) {
        return IKB_OK;
    }
    suggestion nearest = {.typed = value->text};
    for (int i = 0; i < ikb_rig_joint_count(rig); i++) {
        suggestion_offer(&nearest, ikb_rig_joint(rig, i)->link);
        suggestion_offer(&nearest, ikb_rig_joint(rig, i)->name);
    }
    error_set(error, "the rig has no link or joint '%.200s'", value->text);
    suggestion_append(error, &nearest);
    setting_locate(value, error);
    return IKB_BAD_INPUT;
}
