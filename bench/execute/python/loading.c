/* Makes a plugin of the declarations that python/ikbench/_declaring.py sends. */
#include <jansson.h>
#include <stdlib.h>

#include "base/text.h"
#include "bench/execute/python/host.h"
#include "bench/execute/python/methods.h"

/* As plugins in C, these stay until the process ends. Their texts lie in the documents. */
static struct {
    arena memory;
    LIST(python_plugin *) plugins;
    LIST(json_t *) documents;
} kept;

bool python_is_plugin(const char *path) {
    return path && text_ends_with(path, ".py");
}

static const char *text_at(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

/* Numbers come as text, since JSON has no infinity. */
static double number_at(const json_t *object, const char *key) {
    return strtod(text_at(object, key), NULL);
}

static json_int_t integer_at(const json_t *object, const char *key) {
    return json_integer_value(json_object_get(object, key));
}

static const ikb_option *read_options(const json_t *list) {
    ikb_option *options = NEW(&kept.memory, ikb_option, json_array_size(list) + 1);
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *each = json_array_get(list, i);
        options[i] = (ikb_option){.name = text_at(each, "name"),
                                  .kind = (ikb_option_kind)integer_at(each, "kind"),
                                  .initial = number_at(each, "initial"),
                                  .least = number_at(each, "least"),
                                  .most = number_at(each, "most"),
                                  .help = text_at(each, "help"),
                                  .choices = text_at(each, "choices"),
                                  .tune_least = number_at(each, "tune_least"),
                                  .tune_most = number_at(each, "tune_most")};
    }
    return options;
}

static const ikb_textbook_value *read_textbook(const json_t *list) {
    ikb_textbook_value *values = NEW(&kept.memory, ikb_textbook_value, json_array_size(list) + 1);
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *each = json_array_get(list, i);
        values[i] = (ikb_textbook_value){text_at(each, "option"), number_at(each, "value"),
                                         (ikb_textbook_role)integer_at(each, "role")};
    }
    return json_array_size(list) > 0 ? values : NULL;
}

static const ikb_method *read_method(const json_t *declared, const python_plugin *of, int index) {
    ikb_method *method = NEW(&kept.memory, ikb_method, 1);
    *method = (ikb_method){.size = sizeof *method,
                           .name = text_at(declared, "name"),
                           .summary = text_at(declared, "summary"),
                           .source = text_at(declared, "source"),
                           .options = read_options(json_object_get(declared, "options")),
                           .flags = (unsigned)integer_at(declared, "flags"),
                           .isa = IKB_ISA_SCALAR,
                           .precision = (ikb_precision)integer_at(declared, "precision"),
                           .takes = (uint64_t)integer_at(declared, "takes"),
                           .title = text_at(declared, "title"),
                           .form = (ikb_form)integer_at(declared, "form"),
                           .departures = text_at(declared, "departures"),
                           .textbook = read_textbook(json_object_get(declared, "textbook"))};
    python_method *data = NEW(&kept.memory, python_method, 1);
    *data = (python_method){of, index, json_is_true(json_object_get(declared, "takes_batches")),
                            json_is_true(json_object_get(declared, "takes_clips")),
                            json_is_true(json_object_get(declared, "lists"))};
    python_connect(method, data);
    return method;
}

static ikb_status read_plugin(python_plugin *self, const byte_list *text, ikb_error *error) {
    json_error_t fault;
    json_t *declared = json_loadb(text->items, (size_t)text->count, 0, &fault);
    if (!declared) {
        return FAIL(error, IKB_BAD_INPUT, "its declarations cannot be read: %s", fault.text);
    }
    APPEND(&kept.memory, kept.documents, declared);
    const json_t *solvers = json_object_get(declared, "solvers");
    int count = (int)json_array_size(solvers);
    const ikb_method **methods = NEW(&kept.memory, const ikb_method *, count);
    for (int i = 0; i < count; i++) {
        methods[i] = read_method(json_array_get(solvers, (size_t)i), self, i);
    }
    self->plugin = (ikb_plugin){sizeof self->plugin, IKB_PLUGIN_VERSION, methods, count};
    self->runtime = text_at(declared, "runtime");
    self->build = (uint64_t)integer_at(declared, "build");
    return IKB_OK;
}

ikb_status python_load(const python_plugin **loaded, const char *path, ikb_error *error) {
    for (int i = 0; i < kept.plugins.count; i++) {
        *loaded = kept.plugins.items[i];
        if (strcmp((*loaded)->path, path) == 0) {
            return IKB_OK;
        }
    }
    python_plugin *self = NEW(&kept.memory, python_plugin, 1);
    self->path = formatted(&kept.memory, "%s", path);
    host *in;
    TRY(host_find(&in, self->path, error));
    self->import_ns = in->import_ns;
    ikb_status status = read_plugin(self, &in->message, error);
    /* A process that leaves the solving to others should not hold their memory, or their GPU. */
    if (!python_is_supervised()) {
        host_stop(in);
    }
    TRY(status);
    APPEND(&kept.memory, kept.plugins, self);
    *loaded = self;
    return IKB_OK;
}
