#include "query/scan/scan.h"
