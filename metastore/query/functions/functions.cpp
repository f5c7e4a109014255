#include "query/functions/functions.h"
