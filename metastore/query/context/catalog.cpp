#include "query/context/catalog.h"
