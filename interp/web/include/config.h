/* What the configure scripts of cmark-gfm and libyaml would find for WebAssembly. */
#include <stdbool.h>

#define CMARK_INLINE inline
#define CMARK_ATTRIBUTE(list) __attribute__(list)

#define YAML_VERSION_MAJOR 0
#define YAML_VERSION_MINOR 0
#define YAML_VERSION_PATCH 0
#define YAML_VERSION_STRING ""
