#include "solvers/core/suggest.h"

#include "solvers/core/error.h"

enum { COMPARED_LENGTH = 96 };

static int least(int a, int b) {
    return a < b ? a : b;
}

static bool same_letter(char a, char b) {
    bool is_letter = (a | 0x20) >= 'a' && (a | 0x20) <= 'z';
    return a == b || (is_letter && (a | 0x20) == (b | 0x20));
}

/* Edits needed to turn one name into the other, ignoring case; swapping neighbours is one edit. */
static int edit_distance(const char *a, const char *b) {
    int a_length = (int)strnlen(a, COMPARED_LENGTH);
    int b_length = (int)strnlen(b, COMPARED_LENGTH);
    int rows[3][COMPARED_LENGTH + 1] = {{0}};
    for (int i = 0; i <= a_length; i++) {
        int *row = rows[i % 3];
        const int *above = rows[(i + 2) % 3];
        const int *two_above = rows[(i + 1) % 3];
        for (int j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                row[j] = i + j;
                continue;
            }
            int replace = above[j - 1] + !same_letter(a[i - 1], b[j - 1]);
            row[j] = least(replace, least(above[j], row[j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                row[j] = least(row[j], two_above[j - 2] + 1);
            }
        }
    }
    return rows[a_length % 3][b_length];
}

void suggestion_offer(suggestion *nearest, const char *name) {
    for (int i = 0; i < nearest->count; i++) {
        if (strcmp(nearest->names[i], name) == 0) {
            return;
        }
    }
    int distance = edit_distance(nearest->typed, name);
    if (strlen(nearest->typed) >= 3 && strstr(name, nearest->typed)) {
        distance = least(distance, 2);
    }
    int place = nearest->count;
    for (; place > 0 && distance < nearest->distances[place - 1]; place--) {
        if (place < SUGGESTION_LIMIT) {
            nearest->names[place] = nearest->names[place - 1];
            nearest->distances[place] = nearest->distances[place - 1];
        }
    }
    if (place < SUGGESTION_LIMIT) {
        nearest->names[place] = name;
        nearest->distances[place] = distance;
        nearest->count = least(nearest->count + 1, SUGGESTION_LIMIT);
    }
}

void suggestion_append(ikb_error *error, const suggestion *nearest) {
    int shown = 0;
    while (shown < nearest->count && nearest->distances[shown] <= nearest->distances[0] + 1) {
        shown++;
    }
    for (int i = 0; i < shown; i++) {
        const char *joiner = i + 1 < shown ? "," : " or";
        error_append(error, "%s '%s'%s", i == 0 ? "; did you mean" : joiner, nearest->names[i],
                     i + 1 == shown ? "?" : "");
    }
}
