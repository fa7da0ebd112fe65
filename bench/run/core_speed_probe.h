/* A fixed piece of work, whose time shows how fast the core is at this moment. A busy sibling
 * thread or a lower clock slows it, and no change to a solver can. */
#ifndef IKBENCH_RUN_CORE_SPEED_PROBE_H
#define IKBENCH_RUN_CORE_SPEED_PROBE_H

/* Stored runs are compared by it, so the work must never change. */
double core_speed_probe_ns(void);

#endif
