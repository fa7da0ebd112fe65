/* The objects of an FBX file, their properties, and the connections that make a graph of them. */
#ifndef IKBENCH_FORMATS_FBX_OBJECTS_H
#define IKBENCH_FORMATS_FBX_OBJECTS_H

#include "scenarios/formats/fbx/tree.h"
#include "scenarios/formats/notices.h"

#define FBX_7_TICKS_PER_SECOND 46186158000.0

/* Leads from an object to one that is connected to it, or back. */
typedef struct fbx_link {
    struct fbx_object *object;
    fbx_span property; /* of the owner, that the member is connected to; or empty */
    const struct fbx_link *next;
} fbx_link;

typedef struct fbx_object {
    int64_t id;
    const fbx_record *record;
    const fbx_record *defaults;       /* the template of its class, or NULL */
    const fbx_link *members, *owners; /* in the file's order */
    int node;                         /* of a model in the scene; otherwise -1 */
    const struct fbx_curve *curve;    /* once it has been read */
} fbx_object;

typedef struct fbx_document {
    fbx_tree tree;
    arena memory;
    fbx_object *objects; /* in the file's order */
    int object_count;
    fbx_object root, settings;
    double ticks_per_second;
    notice_list notices;
} fbx_document;

/* Fills in the rest of a zeroed document from its tree. */
ikb_status fbx_index_objects(fbx_document *document);

/* By its class, such as "Model", and unless NULL its subclass, such as "LimbNode". */
bool fbx_is(const fbx_document *document, const fbx_object *object, const char *class_name,
            const char *subclass);
/* Without its class, and as the file encodes it. */
fbx_span fbx_name(const fbx_document *document, const fbx_object *object);
/* The same in UTF-8. */
ikb_status fbx_copy_name(char **name, arena *memory, const fbx_document *document,
                         const fbx_object *object);

/* Leaves `numbers` alone if neither the object nor its template has the property. */
ikb_status fbx_read_property(double *numbers, int count, const fbx_document *document,
                             const fbx_object *object, const char *name);
/* Whether the property's flags, such as "A+M1", mute any of its curves. */
bool fbx_is_muted(const fbx_document *document, const fbx_object *object, const char *name);

#endif
