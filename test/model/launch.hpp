#pragma once

#include <functional>
#include <span>
#include <vector>

#include "model/field.hpp"
#include "model/mesh.hpp"
#include "model/point.hpp"

namespace model {

/// Gets the present value of each output at the point, and may change them.
using PointFunction = std::function<void(const Point&, std::span<Value> outputs)>;

/// Runs `function` at each cell, and at each other point that an output stores. Until it has run everywhere, all
/// fields keep their old data.
void launch(const Mesh& mesh, const std::vector<Field*>& outputs, const PointFunction& function);

}  // namespace model
