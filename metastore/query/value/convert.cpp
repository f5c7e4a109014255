#include "query/value/convert.h"
