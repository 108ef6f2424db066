/* cmark-gfm is linked in, and exports nothing. */
#define CMARK_GFM_EXPORT
