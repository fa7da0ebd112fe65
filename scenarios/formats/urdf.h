/* A URDF file's links and joints as written: what urdf_xml.c reads and urdf.c makes a rig of. */
#ifndef IKBENCH_FORMATS_URDF_H
#define IKBENCH_FORMATS_URDF_H

#include "scenarios/formats/notices.h"
#include "scenarios/formats/readers.h"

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

typedef struct urdf_document {
    arena *memory;
    const char *path;
    LIST(urdf_link) links;
    LIST(urdf_joint) joints;
    long xacro_line; /* of the first xacro element that could add links or joints, or 0 */
    notice_list notices;
} urdf_document;

ikb_status urdf_document_read(urdf_document *document, arena *memory, source *file,
                              ikb_error *error);
/* The advice for a file that xacro has yet to expand. */
ikb_status urdf_refuse_xacro(const char *path, ikb_error *error);

#endif
