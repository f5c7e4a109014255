#include "query/value/calendar.h"
