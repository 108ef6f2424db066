/* The chance that we win `firefight` of fights.rules, in doubles: firefight OURS THEIRS.
 * It works up from the smallest armies, and leaves out numbers of hits that are too unlikely to matter. */
#include <stdio.h>
#include <stdlib.h>

enum { MOST_MEN = 400 };

static const double NEGLIGIBLE = 1e-15;

static double hits[MOST_MEN + 1][MOST_MEN + 1]; /* By men firing, and then by hits. */
static int most_hits[MOST_MEN + 1];
static double wins[MOST_MEN + 1][MOST_MEN + 1]; /* By our men, and then theirs. */

static void find_hits(int most_men) {
    hits[0][0] = 1;
    for (int men = 1; men <= most_men; men++) {
        for (int count = 0; count <= men; count++) {
            hits[men][count] = hits[men - 1][count] * 5 / 6 + (count ? hits[men - 1][count - 1] / 6 : 0);
            most_hits[men] = hits[men][count] > NEGLIGIBLE ? count : most_hits[men];
        }
    }
}

/* Its own entry is still 0, so the round in which all miss adds nothing, and is divided out. */
static double chance_to_win(int ours, int theirs) {
    double sum = 0;
    for (int taken = 0; taken <= most_hits[theirs] && taken < ours; taken++) {
        double given_that = 0;
        for (int given = 0; given <= most_hits[ours]; given++) {
            given_that += hits[ours][given] * wins[ours - taken][given < theirs ? theirs - given : 0];
        }
        sum += hits[theirs][taken] * given_that;
    }
    return sum / (1 - hits[ours][0] * hits[theirs][0]);
}

int main(int count, char **arguments) {
    long ours = count == 3 ? strtol(arguments[1], NULL, 10) : 0;
    long theirs = count == 3 ? strtol(arguments[2], NULL, 10) : 0;
    if (ours < 1 || ours > MOST_MEN || theirs < 1 || theirs > MOST_MEN) {
        return EXIT_FAILURE;
    }
    find_hits((int)(ours > theirs ? ours : theirs));
    for (int left = 1; left <= ours; left++) {
        wins[left][0] = 1;
        for (int facing = 1; facing <= theirs; facing++) {
            wins[left][facing] = chance_to_win(left, facing);
        }
    }
    printf("%.15f\n", wins[ours][theirs]);
    return EXIT_SUCCESS;
}
