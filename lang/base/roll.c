#include "lang/base/roll.h"

#include <string.h>

enum { FEW_DICE = 24, SMALL_FACES = 128 };

static int highest_first(const void *left, const void *right) {
    word a = *(const word *)left;
    word b = *(const word *)right;
    return (a < b) - (a > b);
}

static void sort_by_insertion(word *faces, size_t count) {
    for (size_t i = 1; i < count; i++) {
        word face = faces[i];
        size_t at = i;
        for (; at > 0 && faces[at - 1] < face; at--) {
            faces[at] = faces[at - 1];
        }
        faces[at] = face;
    }
}

/* False, with nothing done, unless every face is small. */
static bool sort_by_counting(word *faces, size_t count) {
    uint64_t any_bits = 0;
    for (size_t i = 0; i < count; i++) {
        any_bits |= (uint64_t)faces[i];
    }
    if (any_bits >= SMALL_FACES) {
        return false;
    }
    size_t copies[SMALL_FACES];
    memset(copies, 0, ((size_t)any_bits + 1) * sizeof *copies);
    for (size_t i = 0; i < count; i++) {
        copies[faces[i]]++;
    }
    size_t at = 0;
    for (word face = (word)any_bits; face >= 0; face--) {
        for (size_t end = at + copies[face]; at < end; at++) {
            faces[at] = face;
        }
    }
    return true;
}

static void sort_faces(word *faces, size_t count) {
    if (count <= PACKED_DICE || !sort_by_counting(faces, count)) {
        if (count > FEW_DICE) {
            qsort(faces, count, sizeof *faces, highest_first);
        } else {
            sort_by_insertion(faces, count);
        }
    }
}

static value_status roll_from_sorted(value_store *store, const word *faces, size_t count, word *out) {
    if (count > PACKED_DICE || (count && (faces[0] > PACKED_FACE_MOST || faces[count - 1] < 0))) {
        value_status result = store_keep(store, faces, count * sizeof *faces, out);
        *out = -*out;
        return result;
    }
    *out = (word)count << PACKED_COUNT_AT;
    for (size_t i = 0; i < count; i++) {
        *out |= faces[i] << (i * PACKED_FACE_BITS);
    }
    return VALUE_OK;
}

value_status roll_make(value_store *store, word *faces, size_t count, word *out) {
    sort_faces(faces, count);
    return roll_from_sorted(store, faces, count, out);
}

value_status roll_make_in_order(value_store *store, const word *faces, size_t count, word *out) {
    size_t falling = 1;
    while (falling < count && faces[falling - 1] >= faces[falling]) {
        falling++;
    }
    if (falling >= count) {
        return roll_from_sorted(store, faces, count, out);
    }
    word *both = calloc(2 * count + 1, sizeof *both);
    if (!both) {
        return VALUE_NO_MEMORY;
    }
    memcpy(both, faces, count * sizeof *faces);
    memcpy(both + count, faces, count * sizeof *faces);
    sort_faces(both, count);
    value_status result = store_keep(store, both, 2 * count * sizeof *both + 1, out);
    *out = -*out;
    free(both);
    return result;
}

void roll_open(const value_store *store, word roll, word *faces) {
    size_t size = roll_size(store, roll);
    if (roll < 0) {
        const word *kept = store_bytes(store, -roll, NULL);
        memcpy(faces, kept + (roll_is_ordered(store, roll) ? size : 0), size * sizeof *faces);
    }
    for (size_t i = 0; roll > 0 && i < size; i++) {
        faces[i] = roll_face(store, roll, i);
    }
}

size_t roll_dice_above(const value_store *store, word roll, word face) {
    size_t low = 0;
    size_t high = roll_size(store, roll);
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (roll_face(store, roll, middle) > face) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

word roll_copies(const value_store *store, word roll, word face) {
    return (word)(roll_dice_above(store, roll, face - 1) - roll_dice_above(store, roll, face));
}
