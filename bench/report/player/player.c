#include "bench/report/player/player.h"

#include <stdlib.h>

#include "base/unicode.h"
#include "bench/playback/packing.h"

json_t *player_create(void) {
    json_t *outcomes = json_array();
    for (outcome each = 0; each < OUTCOME_COUNT; each++) {
        json_array_append_new(outcomes, json_string(outcome_name(each)));
    }
    return json_pack("{so s[] s[]}", "outcomes", outcomes, "solvers", "excerpts");
}

/* Figures tell solvers of one colour apart by their dashes, which an overlay has not. */
static const char *unused_colour(const json_t *solvers, int look_number) {
    for (size_t tries = 0; tries <= json_array_size(solvers); tries++) {
        const char *colour = numbered_look(look_number + (int)tries).colour;
        bool is_used = false;
        for (size_t i = 0; i < json_array_size(solvers); i++) {
            const json_t *used = json_object_get(json_array_get(solvers, i), "colour");
            is_used |= strcmp(json_string_value(used), colour) == 0;
        }
        if (!is_used) {
            return colour;
        }
    }
    return numbered_look(look_number).colour;
}

void player_add_solver(json_t *player, const char *name, int look_number) {
    json_t *solvers = json_object_get(player, "solvers");
    char *text = memory_or_exit(utf8_repair(NULL, name));
    json_array_append_new(
        solvers, json_pack("{ss ss}", "name", text, "colour", unused_colour(solvers, look_number)));
    free(text);
}

void player_add_excerpt(json_t *player, const char *title, json_t *scene, json_t *tracks) {
    json_array_append_new(
        json_object_get(player, "excerpts"),
        json_pack("{ss so so}", "title", title, "scene", scene, "tracks", tracks));
}

void section_add_player(section *self, json_t *player) {
    if (json_array_size(json_object_get(player, "excerpts")) > 0) {
        section_add_text(self, BLOCK_PLAYER, released_as_text(self->document->memory, player));
    } else {
        json_decref(player);
    }
}
