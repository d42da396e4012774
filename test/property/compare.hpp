// These throw a Mismatch where the product and the model differ.
//
// Integers must be equal. The model computes with more digits than the product, so other numbers may differ by a few
// units in the last place of the values that went into them.
#pragma once

#include <string>

#include "model/number.hpp"
#include "scene.hpp"
#include "twin.hpp"

namespace property {

/// `magnitude` is that of the values involved.
void expect_close(const std::string& what, model::Number actual, model::Number expected, model::Scalar scalar,
                  model::Number magnitude);

/// Compares the points that the field stores.
void expect_same_data(Scene& scene, const Twin& field);

/// Compares all of `to_array(level)`, with the points that other levels store.
void expect_same_array(Scene& scene, const Twin& field, int level);

}  // namespace property
