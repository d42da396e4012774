#include "model/launch.hpp"

#include <algorithm>
#include <cstddef>
#include <utility>

namespace model {

void launch(const Mesh& mesh, const std::vector<Field*>& outputs, const PointFunction& function) {
  std::vector<Field> results;
  results.reserve(outputs.size());
  for (const Field* output : outputs) results.emplace_back(output->blank());
  std::vector<Value> values(outputs.size());

  for (int level = 0; level < mesh.options().levels; ++level) {
    if (!mesh.has_blocks_at(level)) continue;
    for_each_index(mesh.extent(level, {true, true, true}), [&](const Index& index) {
      const Point point(mesh, level, index);
      const auto stores_it = [&](const Field* output) { return output->belongs(level, index); };
      if (!point.is_cell() && std::ranges::none_of(outputs, stores_it)) return;

      for (std::size_t k = 0; k < outputs.size(); ++k) values[k] = outputs[k]->value(level, index);
      function(point, values);
      for (std::size_t k = 0; k < outputs.size(); ++k)
        if (stores_it(outputs[k])) results[k].store(level, index, values[k]);
    });
  }
  for (std::size_t k = 0; k < outputs.size(); ++k) *outputs[k] = std::move(results[k]);
}

}  // namespace model
