#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "seismic/results/seismograms.hpp"

namespace seismic {

class SacWriter {
 public:
  explicit SacWriter(const Settings& settings);

  /// A binary SAC file of version 6. It holds nanometres, with z up.
  [[nodiscard]] std::string bytes(const Seismograms& seismograms, std::size_t number, int axis) const;

 private:
  const Settings* settings_;
  std::vector<std::string> names_;
  const Earthquake* hypocentre_ = nullptr;  ///< the source that starts first
  double moment_ = 0;                       ///< of all sources
};

}  // namespace seismic
