#include "query/write/write.h"
