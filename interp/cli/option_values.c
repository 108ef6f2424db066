/* Options whose values are numbers: counts, the budget and the seed. */
#include "interp/cli/command.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <time.h>
#include <unistd.h>

enum { NANOSECONDS = 1000000000, PER_CENT = 100 };
static const double NARROWEST = 1e-12;
static const double MOST_BUDGET = 1e6;
static const uint64_t FRESH_SEEDS = 1000000000000; /* Few enough to type again. */

/* A comma or an underscore may stand before each three digits, as in 1,000,000. */
static bool read_whole_number(const char *text, uint64_t *out) {
    *out = 0;
    for (const char *at = text; *at; at++) {
        if ((*at == ',' || *at == '_') && at != text && strspn(at + 1, "0123456789") == 3) {
            continue;
        }
        if (!isdigit((unsigned char)*at) || __builtin_mul_overflow(*out, 10, out) ||
            __builtin_add_overflow(*out, *at - '0', out)) {
            return false;
        }
    }
    return *text;
}

static bool option_number(const invocation *call, const char *name, uint64_t least, uint64_t most, uint64_t *out) {
    const char *text = option_value(call, name);
    uint64_t number;
    if (!text) {
        return true;
    }
    if (!read_whole_number(text, &number) || number < least || number > most) {
        usage_error(call, "%s takes a whole number from %" PRIu64 " to %" PRIu64 ", but was given \"%s\"", name, least,
                    most, text);
        return false;
    }
    *out = number;
    return true;
}

bool option_simulation(const invocation *call, muster_simulation *out) {
    long processors = sysconf(_SC_NPROCESSORS_ONLN);
    uint64_t threads = processors < 1                     ? 1
                       : processors > MUSTER_MOST_THREADS ? MUSTER_MOST_THREADS
                                                          : (uint64_t)processors;
    *out = (muster_simulation){.plain = option_value(call, "--plain")};
    bool read = option_number(call, "--trials", 1, MUSTER_MOST_TRIALS, &out->trials) &&
                option_number(call, "--threads", 1, MUSTER_MOST_THREADS, &threads);
    out->threads = (int)threads;
    return read;
}

void offer_larger_budget(double budget) {
    double larger = 10 * (budget > 0 ? budget : 1);
    if (larger <= MOST_BUDGET) {
        remark("  Or allow ten times the work, with --budget %.10g", larger);
    }
}

bool option_budget(const invocation *call, double *out) {
    const char *text = option_value(call, "--budget");
    if (!text) {
        return true;
    }
    char *end;
    double times = strtod(text, &end);
    if (end == text || (*end && strcmp(end, "x") != 0) || !(times > 0 && times <= MOST_BUDGET)) {
        complain("--budget says how many times the usual work to allow, up to %.0f, but was given \"%s\"", MOST_BUDGET,
                 text);
        advise("--budget 10");
        return false;
    }
    *out = times;
    return true;
}

bool option_within(const invocation *call, double *out) {
    const char *text = option_value(call, "--within");
    if (!text) {
        return true;
    }
    char *end;
    *out = strtod(text, &end);
    if (*end == '%') {
        *out /= PER_CENT;
        end++;
    }
    if (*end || !(*out >= NARROWEST && *out < 1)) {
        complain("--within says how far out a chance may be, from 1e-12 to under 1, but was given \"%s\"", text);
        advise("--within 1e-9, which is one in a thousand million");
        return false;
    }
    return true;
}

static uint64_t fresh_seed(void) {
    uint64_t seed;
    if (getentropy(&seed, sizeof seed) != 0) {
        struct timespec now;
        clock_gettime(CLOCK_REALTIME, &now);
        seed = (uint64_t)now.tv_sec * NANOSECONDS + (uint64_t)now.tv_nsec + (uint64_t)getpid();
    }
    return seed % FRESH_SEEDS;
}

bool option_seed(const invocation *call, uint64_t *out) {
    if (!option_value(call, "--seed")) {
        *out = fresh_seed();
    }
    return option_number(call, "--seed", 0, UINT64_MAX, out);
}
