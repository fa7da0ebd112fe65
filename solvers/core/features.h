/* Holds a method to what it declares in ikb_method.takes. */
#ifndef IKBENCH_CORE_FEATURES_H
#define IKBENCH_CORE_FEATURES_H

#include <ikbench/plugin.h>

/* What the method takes, declared or implied. It may be from any release. */
uint64_t method_features(const ikb_method *method);

/* The IKB_TAKES_ bits that a method needs for this task. */
uint64_t features_of_task(const ikb_task *task);

/* IKB_UNSUPPORTED, naming the feature and where it is, unless the method takes them all. */
ikb_status features_check_task(const ikb_method *method, const ikb_task *task, ikb_error *error);
ikb_status features_check_batch(const ikb_method *method, const ikb_batch *batch, ikb_error *error);

#endif
