/* Exports what reaches every type and flag of plugin.h, so that abidw records them. */
#include <ikbench/plugin.h>

const ikb_plugin *ikb_plugin_entry(void) {
    return NULL;
}

/* The flags have no named type. As lengths of arrays, their values become part of one. */
IKB_API const char ikb_flag_iterative[IKB_METHOD_ITERATIVE] = {0};
IKB_API const char ikb_flag_black_box[IKB_METHOD_BLACK_BOX] = {0};
