#pragma once

#include <amr/app.hpp>

#include "drift.amr.hpp"
#include "ocean/model.hpp"

namespace ocean {

/// The floats that the table [floats] asks for.
class Floats {
 public:
  /// Requires a model that has been filled.
  Floats(const amr::app::RunFile& file, const Settings& settings, const Model& model);

  /// Follows the model's step, and comes before a regrid.
  void move(double dt);

  amr::Particles<Float> particles;

 private:
  const Settings* settings_;
  const Model* model_;
};

}  // namespace ocean
