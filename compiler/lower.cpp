#include "lower.hpp"

#include <fmt/core.h>

namespace amrcc {

void lower_red_black(KernelFile& file) {
  for (Function& function : file.functions) {
    if (function.role != Role::red_black) continue;
    Parameter point;
    point.kind = Parameter::Kind::point;
    point.name = file.private_prefix + "point";
    point.type = fmt::format("amr::Point<{}>", function.dimensions);

    Parameter colour;
    colour.name = file.private_prefix + "colour";
    colour.type = colour.host_type = "int";
    colour.size = colour.alignment = sizeof(int);

    Parameter result = function.parameters.front();
    result.kind = Parameter::Kind::out;
    result.name = file.private_prefix + "swept";
    result.type = fmt::format("amr::Out<{}, {}>", result.element_type, function.dimensions);
    result.components.assign(result.components.size(), {.read = std::nullopt, .written = true});

    function.parameters.insert(function.parameters.end(), {point, colour, result});
    function.role = Role::kernel;
    function.sweeps = true;
  }
}

}  // namespace amrcc
