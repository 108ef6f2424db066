/* Nothing asks cmark-gfm for its version. */
#define CMARK_GFM_VERSION 0
#define CMARK_GFM_VERSION_STRING ""
