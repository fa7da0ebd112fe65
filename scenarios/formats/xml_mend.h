/* Makes well-formed XML of what the parser in ROS forgives and expat does not. */
#ifndef IKBENCH_FORMATS_XML_MEND_H
#define IKBENCH_FORMATS_XML_MEND_H

#include "scenarios/formats/notices.h"
#include "scenarios/formats/readers.h"

/* Every line keeps its number. The file's bytes may move. */
ikb_status xml_mend(source *file, notice_list *notices, ikb_error *error);

#endif
