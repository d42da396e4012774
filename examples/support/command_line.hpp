#pragma once

#include <string>
#include <string_view>

#include "support/output.hpp"
#include "support/run_file.hpp"

namespace support {

struct Example {
  std::string name;
  std::string description;
  std::string_view default_run_file;
  void (*run)(const RunFile& file, const Destination& destination);
  /// The keys, or with a closing dot the tables, that a restart honours. It refuses a change of any other.
  Names changeable{"time.", "output.", "mesh.tolerance", "mesh.regrid_interval"};
};

/// Runs `NAME [run file] [--set key=value]... [--output DIR] [--overwrite] [--restart [FILE]]`, reports any failure,
/// and returns the exit status.
int run_from_command_line(int argc, const char* const* argv, const Example& example);

}  // namespace support
