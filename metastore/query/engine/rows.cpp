#include "query/engine/rows.h"
