#include "query/syntax/parser.h"
