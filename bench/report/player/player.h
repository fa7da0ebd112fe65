/* The player of the page. Its data is one JSON object; the scripts beside this file draw it. */
#ifndef IKBENCH_REPORT_PLAYER_H
#define IKBENCH_REPORT_PLAYER_H

#include <jansson.h>

#include "bench/report/data/ranking.h"
#include "bench/report/output/document.h"

/* An object with empty lists of `solvers` and `excerpts`. */
json_t *player_create(void);
void player_add_solver(json_t *player, const char *name, int look_number);
/* Takes over `scene`, and `tracks`: one for each solver, or null. */
void player_add_excerpt(json_t *player, const char *title, json_t *scene, json_t *tracks);
/* Releases the player. */
void section_add_player(section *self, json_t *player);

/* What the run kept of the ranked solvers, if anything, within the scenario's share of the page. */
void section_add_stored_player(section *self, const results *all, const ranking *ranks);

#endif
