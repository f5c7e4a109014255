#include "hs2/service.h"
