/* What the results say of planted feet, and of soft reach. */
#ifndef IKBENCH_REPORT_FEET_H
#define IKBENCH_REPORT_FEET_H

#include "bench/report/data/ranking.h"

/* Whether the scenario has the slide of its clip to set beside that of the answers. */
bool ranking_places_feet(const ranking *ranks);
bool is_foot_figure(const char *column);
void append_foot_findings(text_list *findings, const ranking *ranks);

#endif
