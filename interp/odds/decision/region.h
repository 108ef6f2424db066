#include "interp/odds/odds.h"
