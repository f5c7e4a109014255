#include "query/files/files.h"
