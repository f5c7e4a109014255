#include "query/value/numbers.h"
