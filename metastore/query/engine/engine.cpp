#include "query/engine/engine.h"
