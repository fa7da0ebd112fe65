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

void player_add_solver(json_t *player, const char *name, int look_number) {
    char *text = memory_or_exit(utf8_repair(NULL, name));
    json_array_append_new(
        json_object_get(player, "solvers"),
        json_pack("{ss ss}", "name", text, "colour", numbered_look(look_number).colour));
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
