#include "query/formats/format.h"
