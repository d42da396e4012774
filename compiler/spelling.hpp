// Makes the user's text fit to stand in generated source.
#pragma once

#include <string>
#include <string_view>

namespace amrcc {

/// As a C++ string literal.
std::string string_literal(std::string_view text);

/// The same source with ASCII in every name. Comments and literals stay as they are.
std::string with_ascii_names(std::string_view source);

}  // namespace amrcc
