/* Foundry's documents, from JSON, from a compendium with a line of JSON for each, or from YAML. */
#ifndef MUSTER_IMPORT_DOCUMENTS_H
#define MUSTER_IMPORT_DOCUMENTS_H

#include "interp/import/importer.h"

#include <jansson.h>

/* An array of all that the file holds, for the caller to release. If the file is damaged, that is all before the
 * damage, and a chart has been begun with the error. NULL when memory runs out. */
json_t *read_documents(importer *im);

#endif
