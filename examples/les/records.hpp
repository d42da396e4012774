// The tables of the optional parts: energy.csv, water.csv and stations.csv.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include <amr/app.hpp>
#include <amr/files.hpp>

#include "les/flow.hpp"

namespace les {

template <int D>
class Records {
 public:
  Records(Flow<D>& flow, const amr::app::Output& output);

  void add_rows();
  void print_figures();
  [[nodiscard]] const std::vector<std::string>& files() const { return files_; }
  [[nodiscard]] std::vector<amr::Kept> kept();

 private:
  [[nodiscard]] std::vector<const Field<D>*> observed() const;
  [[nodiscard]] std::vector<double> at_stations() const;

  Flow<D>* flow_;
  std::vector<std::string> files_;
  std::optional<amr::CsvLog> energy_;
  std::optional<amr::CsvLog> water_;
  std::optional<amr::CsvLog> stations_;
  double recorded_until_ = 0;
  std::array<double, 2> peaks_{};  ///< of the cloud and of the rain's rate
};

}  // namespace les
