/* A URDF file's links and joints as written: what urdf_xml.c reads and urdf.c makes a rig of. */
#ifndef IKBENCH_FORMATS_URDF_H
#define IKBENCH_FORMATS_URDF_H

#include "scenarios/formats/xml.h"

typedef struct urdf_link {
    char *name;
    long line;
} urdf_link;

typedef struct urdf_joint {
    char *name, *parent, *child, *leader; /* all but the name may be NULL */
    long line;
    bool planar, takes_limits, has_limits;
    const char *fault; /* why no task may use it, or NULL */
    ikb_joint joint;   /* all but its names and indices */
} urdf_joint;

typedef struct urdf_shapes {
    LIST(link_shape) list; /* with the index of its link in place of each one's joint */
    long open_line;        /* of the <collision> that is being read, or 0 */
    bool in_link, in_geometry;
} urdf_shapes;

typedef struct urdf_document {
    arena *memory;
    const char *path;
    LIST(urdf_link) links;
    LIST(urdf_joint) joints;
    urdf_shapes shapes;
    long xacro_line; /* of the first xacro element that could add links or joints, or 0 */
    notice_list notices;
} urdf_document;

ikb_status urdf_document_read(urdf_document *document, arena *memory, source *file,
                              ikb_error *error);
/* Both are told of every element, once its link is in the document. */
void urdf_shapes_open(urdf_document *document, const xml_element *element);
void urdf_shapes_close(urdf_document *document, int depth);
/* Fills the geometry of an asset that has its rig. */
ikb_status urdf_shapes_keep(asset *self, const urdf_document *document, ikb_error *error);

/* The advice for a file that xacro has yet to expand. */
ikb_status urdf_refuse_xacro(const char *path, ikb_error *error);

#endif
