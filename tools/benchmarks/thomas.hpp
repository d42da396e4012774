#pragma once

namespace bench {

/// An equation after the elimination: the unknown is `value + factor * the unknown above`.
struct Row {
  double factor;
  double value;
};

/// `lower` and `upper` couple the cell to its neighbours.
inline Row eliminated(Row below, double lower, double upper, double u) {
  const double inverse = 1 / (1 + upper + (lower * (1 - below.factor)));
  return {upper * inverse, (u + (lower * below.value)) * inverse};
}

}  // namespace bench
