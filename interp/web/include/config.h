/* What the configure scripts of cmark-gfm, libyaml and libxml2 would find for WebAssembly. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#define CMARK_INLINE inline
#define CMARK_ATTRIBUTE(list) __attribute__(list)

#define YAML_VERSION_MAJOR 0
#define YAML_VERSION_MINOR 0
#define YAML_VERSION_PATCH 0
#define YAML_VERSION_STRING ""

#define HAVE_ERRNO_H
#define HAVE_LIMITS_H
#define HAVE_STDINT_H
#define HAVE_STDLIB_H
#define VA_COPY va_copy

/* The page has no files and no environment, and wasi-libc exits if it is linked to look for them. */
#define fopen(path, mode) NULL
#define getenv(name) NULL
