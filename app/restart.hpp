// What a checkpoint tells the run that continues it.
#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include <amr/app/program.hpp>

namespace amr::app::detail {

/// The names under which a checkpoint holds the library's values. They are part of its format.
namespace stored {
inline constexpr const char* program = "example";
inline constexpr const char* settings = "settings";
inline constexpr const char* fixed_step = "fixed step";
inline constexpr const char* time = "time";
}  // namespace stored

/// Thrown once a signal has been answered with a checkpoint. It is no std::exception, so that a program's own handlers
/// let it pass.
struct Stopped {
  std::string report;
};

/// Gives `file` the checkpoint's settings, lets `change` override them, and refuses what a restart cannot honour.
void continue_settings(RunFile& file, const Program& program, const std::filesystem::path& checkpoint,
                       const std::function<void()>& change);

}  // namespace amr::app::detail
