/* Proves that a chain of up to seven hinges has no pose within its limits and tolerances. */
#ifndef IKBENCH_JUDGE_REACH_PROOF_H
#define IKBENCH_JUDGE_REACH_PROOF_H

#include "bench/judge/posture.h"

/* True if that is proved of some goal's chain. False says nothing. `held` has the values of the
 * joints that may not move; if NULL, they may be anywhere within their limits. */
bool reach_disprove(posture *scratch, const double *held, const ikb_target *targets);

#endif
