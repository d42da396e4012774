#include "compare.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <iomanip>
#include <limits>
#include <sstream>
#include <vector>

namespace property {
namespace {

using model::Number;

constexpr int allowed_ulps = 8;

bool is_close(Number actual, Number expected, model::Scalar scalar, Number magnitude) {
  Number ulp = 0;
  if (scalar == model::Scalar::float32) ulp = std::numeric_limits<float>::epsilon();
  if (scalar == model::Scalar::float64) ulp = std::numeric_limits<double>::epsilon();
  return std::abs(actual - expected) <= allowed_ulps * ulp * magnitude;
}

std::string difference(const std::string& what, Number actual, Number expected) {
  std::ostringstream text;
  text << std::setprecision(19) << what << " is " << actual << ", but the model has " << expected;
  return text.str();
}

void compare_level(const Twin& field, int level, bool stored_only) {
  const model::FieldOptions& options = field.model.options();
  const model::Index extent = field.model.extent(level);
  const std::vector<Number> actual = field.real->to_array(level);
  if (actual.size() != static_cast<std::size_t>(model::count(extent)) * options.components)
    throw Mismatch(field.name + ".to_array(" + std::to_string(level) + ") has the wrong size");

  std::vector<Number> expected = actual;
  Number magnitude = 1;  // of the random data and boundaries
  model::for_each_index(extent, [&](const model::Index& index) {
    if (stored_only && !field.model.belongs(level, index)) return;
    for (int component = 0; component < options.components; ++component) {
      const Number number = field.model.value(level, index, component);
      expected[(model::flatten(index, extent) * options.components) + component] = number;
      magnitude = std::max(magnitude, std::abs(number));
    }
  });

  model::for_each_index(extent, [&](const model::Index& index) {
    for (int component = 0; component < options.components; ++component) {
      const int k = (model::flatten(index, extent) * options.components) + component;
      if (is_close(actual[k], expected[k], options.scalar, magnitude)) continue;
      throw Mismatch(difference(field.name + "[" + std::to_string(component) + "] at " + to_string(index) +
                                    " of level " + std::to_string(level),
                                actual[k], expected[k]));
    }
  });
}

}  // namespace

void expect_close(const std::string& what, Number actual, Number expected, model::Scalar scalar, Number magnitude) {
  if (!is_close(actual, expected, scalar, magnitude)) throw Mismatch(difference(what, actual, expected));
}

void expect_same_data(Scene& scene, const Twin& field) {
  scene.trial().note("compare " + field.name);
  for (int level = 0; level < scene.model_mesh().options().levels; ++level)
    if (scene.model_mesh().has_blocks_at(level)) compare_level(field, level, true);
}

void expect_same_array(Scene& scene, const Twin& field, int level) {
  scene.trial().note("compare " + field.name + ".to_array(" + std::to_string(level) + ")");
  compare_level(field, level, false);
}

}  // namespace property
