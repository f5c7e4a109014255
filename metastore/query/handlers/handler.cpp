#include "query/handlers/handler.h"
