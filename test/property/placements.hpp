// Where a field's values lie, and how they move between levels.
#pragma once

#include <amr/field_options.hpp>
#include <string>
#include <vector>

#include "model/field.hpp"
#include "twin.hpp"

namespace property {

struct Centring {
  std::string name;
  amr::Centring real;
  model::Nodal nodal;
};

/// In 2D an edge is a face by another name, and is listed all the same.
std::vector<Centring> centrings(int dimensions);

struct Placement {
  std::string name;
  amr::FieldOptions real;
  model::FieldOptions model;
};

/// Every centring with every transfer that `type` can have, the user's included.
std::vector<Placement> placements(const FieldType& type);

}  // namespace property
