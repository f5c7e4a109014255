#include "query/value/print.h"
