#pragma once

#include "factor.hpp"

static_assert(sizeof(TITLE) == sizeof("two words"));
