#include "query/engine/column.h"
