#pragma once

inline constexpr int factor = 10;
