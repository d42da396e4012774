// Where a run's files go, and how many there are.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

namespace amr::app {

namespace detail {

/// What a checkpoint says of the run that wrote it.
struct Identity {
  std::string program;
  /// Every key as TOML. It is asked for once the program has read the keys, whose own checks say best what is wrong.
  std::function<std::string()> settings;
};

}  // namespace detail

/// The flags, and the run file's [output] table. Files are evenly spaced in time, and the last comes at the end.
struct Output {
  std::filesystem::path folder;
  bool overwrite = false;
  std::optional<std::filesystem::path> restart{};  ///< the checkpoint from which the run continues
  int pictures = 0;                                ///< of each view, besides that of the initial condition
  int pixels = 0;                                  ///< along the longer side of a picture
  int snapshots = 0;                               ///< besides that of the initial condition, unless there are none
  int checkpoints = 0;                             ///< each of which replaces the last
  detail::Identity identity{};
};

}  // namespace amr::app
