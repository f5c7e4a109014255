#include "query/engine/sql_text.h"
