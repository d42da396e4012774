// Where a run's files go, and how many there are.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "support/run_file.hpp"

namespace support {

/// What the command line says.
struct Destination {
  std::string example;
  std::filesystem::path folder;
  bool overwrite = false;
  std::optional<std::filesystem::path> restart{};

  [[nodiscard]] std::filesystem::path checkpoint() const { return folder / "checkpoint.h5"; }
  [[nodiscard]] std::filesystem::path history() const { return folder / "history.csv"; }
};

/// With the run file's [output] table. Files are evenly spaced in time, and the last comes at the end.
struct OutputSettings : Destination {
  int pictures;          ///< of each field, besides that of the start
  int pixels;            ///< along each side
  int snapshots;         ///< besides that of the start, unless there are none
  int checkpoints;       ///< each of which replaces the last
  std::string settings;  ///< of the whole run, for a restart
};

OutputSettings read_output_settings(const RunFile& file, const Destination& destination);

}  // namespace support
