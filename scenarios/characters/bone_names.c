/* A name is split into words at punctuation, capitals and digits. The word for the side is taken
 * out wherever it stands, and the rest is matched by its ending, so that prefixes do not matter:
 * mixamorig:LeftForeArm, lForeArm, DEF-forearm.L and "Bip01 L Forearm" all end in "forearm". */
#include "scenarios/characters/bone_names.h"

#include <ctype.h>

#include "solvers/core/error.h"

enum { KEY_SIZE = 128 };

typedef struct ending {
    const char *text;
    bone_part part;
} ending;

/* Bones told apart by number: the Khronos sample figures, and Rigify's head. */
static const ending numbered_endings[] = {
    {"armjoint1", PART_UPPER_ARM}, {"armjoint2", PART_FOREARM}, {"armjoint3", PART_HAND},
    {"legjoint1", PART_THIGH},     {"legjoint2", PART_SHIN},    {"legjoint3", PART_FOOT},
    {"neckjoint2", PART_HEAD},     {"spine006", PART_HEAD}};

/* The first match wins, so "forearm" comes before "arm". */
static const ending plain_endings[] = {
    {"head", PART_HEAD},       {"hand", PART_HAND},         {"wrist", PART_HAND},
    {"forearm", PART_FOREARM}, {"lowerarm", PART_FOREARM},  {"lowarm", PART_FOREARM},
    {"elbow", PART_FOREARM},   {"radius", PART_FOREARM},    {"arm", PART_UPPER_ARM},
    {"shldr", PART_UPPER_ARM}, {"humerus", PART_UPPER_ARM}, {"shoulder", PART_SHOULDER},
    {"foot", PART_FOOT},       {"ankle", PART_FOOT},        {"upleg", PART_THIGH},
    {"upperleg", PART_THIGH},  {"thigh", PART_THIGH},       {"femur", PART_THIGH},
    {"lowerleg", PART_SHIN},   {"leg", PART_LEG},           {"shin", PART_SHIN},
    {"calf", PART_SHIN},       {"knee", PART_SHIN},         {"tibia", PART_SHIN},
    {"hip", PART_HIP},         {"hips", PART_PELVIS},       {"pelvis", PART_PELVIS}};

static const char *const filler_words[] = {"joint", "jnt", "bone", "bind", "bend"};

/* Lower-case words run together, without the side. */
typedef struct name_keys {
    char numbered[KEY_SIZE];
    char plain[KEY_SIZE]; /* also without numbers and filler */
    body_side side;
} name_keys;

static size_t word_length(const unsigned char *word) {
    size_t length = 1;
    while (isalnum(word[length]) && !isdigit(word[length]) == !isdigit(word[0])) {
        if (isupper(word[length]) && (islower(word[length - 1]) || islower(word[length + 1]))) {
            break;
        }
        length++;
    }
    return length;
}

static void append(char *key, const char *word) {
    size_t used = strlen(key);
    size_t length = strlen(word);
    if (used + length < KEY_SIZE) {
        memcpy(key + used, word, length + 1);
    }
}

static void add_word(name_keys *keys, const char *word) {
    static const char *const sides[] = {[SIDE_LEFT] = "left", [SIDE_RIGHT] = "right"};
    for (body_side side = SIDE_LEFT; side < SIDE_NONE; side++) {
        size_t length = word[1] ? strlen(sides[side]) : 1;
        if (strncmp(word, sides[side], length) == 0) {
            keys->side = side;
            word += length;
            break;
        }
    }
    append(keys->numbered, word);
    bool is_filler = isdigit((unsigned char)word[0]);
    for (size_t i = 0; i < COUNT_OF(filler_words); i++) {
        is_filler |= strcmp(word, filler_words[i]) == 0;
    }
    append(keys->plain, is_filler ? "" : word);
}

static name_keys split_name(const char *name) {
    name_keys keys = {.side = SIDE_NONE};
    for (const unsigned char *at = (const unsigned char *)name; *at;) {
        if (*at == ':' || *at == '|') { /* what came before was a namespace */
            keys = (name_keys){.side = SIDE_NONE};
        }
        size_t length = isalnum(*at) ? word_length(at) : 0;
        char word[KEY_SIZE] = "";
        for (size_t i = 0; i < length && i + 1 < KEY_SIZE; i++) {
            word[i] = (char)tolower(at[i]);
        }
        if (length > 0) {
            add_word(&keys, word);
        }
        at += length > 0 ? length : 1;
    }
    return keys;
}

static const ending *find_ending(const char *key, const ending *endings, size_t count) {
    size_t key_length = strlen(key);
    for (size_t i = 0; i < count; i++) {
        size_t length = strlen(endings[i].text);
        if (length <= key_length && strcmp(key + key_length - length, endings[i].text) == 0) {
            return &endings[i];
        }
    }
    return NULL;
}

bone_name bone_name_read(const char *name) {
    name_keys keys = split_name(name);
    const ending *found = find_ending(keys.numbered, numbered_endings, COUNT_OF(numbered_endings));
    found = found ? found : find_ending(keys.plain, plain_endings, COUNT_OF(plain_endings));
    if (!found) {
        return (bone_name){PART_NONE, keys.side};
    }
    /* CMU's own skeleton joins the side's letter to the word, as in "lfemur". */
    if (keys.side == SIDE_NONE && strcmp(keys.plain + 1, found->text) == 0) {
        keys.side = keys.plain[0] == 'l'   ? SIDE_LEFT
                    : keys.plain[0] == 'r' ? SIDE_RIGHT
                                           : SIDE_NONE;
    }
    return (bone_name){found->part, keys.side};
}
