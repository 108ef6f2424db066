/* What libxml2's configure script would write, with nothing but the HTML parser. */
#ifndef MUSTER_XMLVERSION_H
#define MUSTER_XMLVERSION_H

#include <libxml/xmlexports.h>

#define LIBXML_HTML_ENABLED
#define LIBXML_VERSION 0
#define LIBXML_VERSION_STRING ""
#define LIBXML_VERSION_EXTRA ""

#define ATTRIBUTE_UNUSED
#define LIBXML_ATTR_ALLOC_SIZE(size)
#define LIBXML_ATTR_FORMAT(format, arguments)

#endif
