// The command line.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include <amr/app/output.hpp>
#include <amr/app/run_file.hpp>

namespace amr::app {

struct Program {
  std::string name;  ///< in messages and checkpoints, and of the default output folder
  std::string description{};
  /// TOML text that gives every key its default. The library adds the keys of [output] that it lacks.
  std::string_view defaults;
  std::function<void(const RunFile& file, const Output& output)> simulate;
  /// The keys, or with a closing dot the tables, that a restart may change. It refuses a change of any other.
  Names changeable{"time.", "output.", "mesh.tolerance", "mesh.regrid_interval"};
};

/// Obeys `NAME [run file] [--set key=value]... [--output DIR] [--overwrite] [--restart [FILE]]`, and returns the exit
/// status. After an exception it prints the message, and ends all ranks with status 1.
int run(int argc, const char* const* argv, const Program& program);

}  // namespace amr::app
