/* Reads an element's attributes through its defaults, and warns of names that MJCF lacks. */
#include "scenarios/formats/mjcf/model.h"
#include "scenarios/formats/xml.h"
#include "solvers/core/suggest.h"

#define PLACEMENT "pos", "quat", "axisangle", "euler", "xyaxes", "zaxis"

/* The layer that gives the attribute, or NULL. */
static const mjcf_element *giver(const mjcf_element *element, const char *name) {
    while (element && !mjcf_attribute(element->node, name)) {
        element = element->under;
    }
    return element;
}

const char *mjcf_text(const mjcf_element *element, const char *name) {
    element = giver(element, name);
    return element ? mjcf_attribute(element->node, name) : NULL;
}

static ikb_status split_numbers(double *values, int least, int most, const mjcf_node *node,
                                const char *name, ikb_error *error) {
    const char *text = mjcf_attribute(node, name);
    if (xml_split_numbers(values, most, text) < least) {
        return MJCF_FAIL(node, error, "%s must be %s%d finite number%s, not '%.80s'", name,
                         least < most ? "up to " : "", most, most > 1 ? "s between spaces" : "",
                         text);
    }
    if (strchr(text, ',')) {
        MJCF_NOTICE(node, "", "reading the commas in numbers as decimal points, as in '%s'", text);
    }
    return IKB_OK;
}

ikb_status mjcf_numbers(double *values, int count, const mjcf_element *element, const char *name,
                        ikb_error *error) {
    element = giver(element, name);
    return element ? split_numbers(values, count, count, element->node, name, error) : IKB_OK;
}

ikb_status mjcf_leading_numbers(double *values, int most, const mjcf_element *element,
                                const char *name, ikb_error *error) {
    element = giver(element, name);
    if (!element) {
        return IKB_OK;
    }
    TRY(mjcf_leading_numbers(values, most, element->under, name, error));
    return split_numbers(values, 0, most, element->node, name, error);
}

/* -1 if it is none of them, and then `nearest` has been offered them all. */
static int find_word(suggestion *nearest, const char *const *words) {
    for (int i = 0; words[i]; i++) {
        if (strcmp(words[i], nearest->typed) == 0) {
            return i;
        }
    }
    for (; *words; words++) {
        suggestion_offer(nearest, *words);
    }
    return -1;
}

ikb_status mjcf_choice(int *index, const mjcf_element *element, const char *name,
                       const char *const *words, ikb_error *error) {
    element = giver(element, name);
    if (!element) {
        return IKB_OK;
    }
    suggestion nearest = {.typed = mjcf_attribute(element->node, name)};
    int found = find_word(&nearest, words);
    if (found < 0) {
        error_set(error, "%s cannot be '%.80s'", name, nearest.typed);
        suggestion_append(error, &nearest);
        mjcf_locate(element->node, error);
        return IKB_BAD_INPUT;
    }
    *index = found;
    return IKB_OK;
}

ikb_status mjcf_flag(bool *flag, const mjcf_element *element, const char *name, ikb_error *error) {
    int index = *flag;
    TRY(mjcf_choice(&index, element, name, MJCF_WORDS("false", "true"), error));
    *flag = index;
    return IKB_OK;
}

void mjcf_check_name(const mjcf_node *node, const char *name, const char *const *known) {
    suggestion nearest = {.typed = name};
    if (find_word(&nearest, known) < 0) {
        ikb_error advice = {""};
        suggestion_append(&advice, &nearest);
        MJCF_NOTICE(node, name, "ignoring '%.80s', which MJCF does not have there%s", name,
                    advice.message);
    }
}

void mjcf_check_attributes(const mjcf_node *node) {
    const struct {
        const char *element;
        const char *const *known;
    } schema[] = {
        {"body", MJCF_WORDS("name", "childclass", PLACEMENT, "mocap", "gravcomp", "sleep", "simple",
                            "user")},
        {"frame", MJCF_WORDS("name", "childclass", PLACEMENT)},
        {"replicate", MJCF_WORDS("count", "offset", "euler", "sep", "prefix", "childclass")},
        {"attach", MJCF_WORDS("model", "body", "frame", "prefix")},
        {"freejoint", MJCF_WORDS("name", "group", "align")},
        {"joint",
         MJCF_WORDS("name", "class", "type", "group", "pos", "axis", "range", "limited", "ref",
                    "springdamper", "stiffness", "springref", "armature", "damping", "frictionloss",
                    "margin", "solreflimit", "solimplimit", "solreffriction", "solimpfriction",
                    "actuatorfrclimited", "actuatorfrcrange", "actuatorgravcomp", "user")},
        {"site", MJCF_WORDS("name", "class", "type", "group", PLACEMENT, "fromto", "size",
                            "material", "mesh", "rgba", "user")},
        {"compiler",
         MJCF_WORDS("angle", "eulerseq", "autolimits", "coordinate", "meshdir", "assetdir",
                    "texturedir", "strippath", "alignfree", "boundmass", "boundinertia",
                    "settotalmass", "balanceinertia", "fitaabb", "discardvisual", "convexhull",
                    "usethread", "fusestatic", "inertiafromgeom", "inertiagrouprange",
                    "exactmeshinertia", "saveinertial", "conflict")}};
    for (size_t i = 0; i < COUNT_OF(schema); i++) {
        for (const char **each = node->attributes; *each && mjcf_is(node, schema[i].element);
             each += 2) {
            mjcf_check_name(node, *each, schema[i].known);
        }
    }
}
