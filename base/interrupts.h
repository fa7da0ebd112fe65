/* Ctrl-C and SIGTERM, as a request to stop at the next safe point. */
#ifndef IKBENCH_BASE_INTERRUPTS_H
#define IKBENCH_BASE_INTERRUPTS_H

#include <ikbench/ikbench.h>

/* While catching, the first of them only asks the work to stop. Work that is worth that also goes
 * on, from then on, when the reader of its messages has gone away. */
void interrupts_catch(bool catching);
bool interrupted(void);
/* IKB_FAILED once interrupted. */
ikb_status interrupts_check(ikb_error *error);

#endif
