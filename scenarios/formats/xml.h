/* Walks the elements of an XML file, for every format that is written in XML. */
#ifndef IKBENCH_FORMATS_XML_H
#define IKBENCH_FORMATS_XML_H

#include "scenarios/formats/notices.h"
#include "scenarios/formats/readers.h"

/* Its texts last only for the call that receives it. */
typedef struct xml_element {
    const char *name;
    const char **attributes; /* name, value, name, value, ..., NULL */
    int depth;               /* 1 for the root */
    long line;
} xml_element;

typedef struct xml_visitor {
    const char *root; /* the root element's usual name, for messages */
    void *context;
    /* A failure ends the walk, and its message gains "FILE:LINE: ". */
    ikb_status (*open)(void *context, const xml_element *element, ikb_error *error);
    void (*close)(void *context, int depth); /* may be NULL */
} xml_visitor;

/* `file` holds decoded text, which is first mended (xml_mend.h). Refuses bad syntax, a DOCTYPE that
 * can declare entities, and nesting past XML_DEPTH_LIMIT. */
ikb_status xml_walk(source *file, const xml_visitor *visitor, notice_list *notices,
                    ikb_error *error);

/* Whether the first element of decoded text has this name. */
bool xml_root_is(const char *text, const char *name);

/* NULL if it is absent. */
const char *xml_attribute(const char *const *attributes, const char *name);

/* Reads finite numbers between blanks, with either decimal mark, and gives their count. Gives -1 if
 * the text has anything else, or more than `most`. */
int xml_split_numbers(double *values, int most, const char *text);

#endif
