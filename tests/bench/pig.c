/* Two-player Pig by value iteration, in doubles. It prints the first player's chance when both play their best.
 * Scores only rise, so pairs of scores are solved from the highest sum down, each with its mirror image. */
#include <math.h>
#include <stdio.h>

enum { GOAL = 100, FACES = 6 };

static double wins[GOAL][GOAL][GOAL + FACES]; /* By the mover's score, the other's, and what the mover holds. */

/* Gives how much the chance at the start of the turn has changed. */
static double sweep(int own, int other) {
    double *chance = wins[own][other];
    double before = chance[0];
    double after_one = 1 - wins[other][own][0];
    for (int held = GOAL - own; held < GOAL - own + FACES; held++) {
        chance[held] = 1;
    }
    for (int held = GOAL - own - 1; held >= 0; held--) {
        double sum = after_one;
        for (int face = 2; face <= FACES; face++) {
            sum += chance[held + face];
        }
        double banking = held ? 1 - wins[other][own + held][0] : 0;
        chance[held] = banking > sum / FACES ? banking : sum / FACES;
    }
    return fabs(chance[0] - before);
}

int main(void) {
    for (int sum = 2 * (GOAL - 1); sum >= 0; sum--) {
        for (int own = sum < GOAL ? 0 : sum - GOAL + 1; 2 * own <= sum; own++) {
            double change = 1;
            while (change > 1e-9) {
                change = sweep(own, sum - own);
                change += sweep(sum - own, own);
            }
        }
    }
    printf("%.9f\n", wins[0][0][0]);
    return 0;
}
