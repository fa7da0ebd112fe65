/* Offers ikbench every variant that the Makefile built. */
#include <ikbench/plugin.h>

#define DECLARE(variant) extern const ikb_method plugin_method_##variant;
#define ADDRESS(variant) &plugin_method_##variant,
VARIANTS(DECLARE)

const ikb_plugin *ikb_plugin_entry(void) {
    static const ikb_method *const methods[] = {VARIANTS(ADDRESS)};
    static const ikb_plugin plugin = {sizeof plugin, IKB_PLUGIN_VERSION, methods,
                                      sizeof methods / sizeof methods[0]};
    return &plugin;
}
