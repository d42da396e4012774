#include "support/command_line.hpp"

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <functional>
#include <stdexcept>
#include <utility>
#include <vector>

#include <amr/files.hpp>

#include "support/monitor.hpp"

namespace support {
namespace {

/// The checkpoint's settings, with the changes that are asked for.
RunFile continued(const Example& example, const std::filesystem::path& checkpoint,
                  const std::function<void(RunFile&)>& change) {
  std::string name;
  std::string settings;
  double fixed_step = 0;
  double time = 0;
  amr::load_checkpoint(checkpoint,
                       {{"example", name}, {"settings", settings}, {"fixed step", fixed_step}, {"time", time}});
  if (name != example.name)
    throw std::runtime_error(fmt::format("'{}' is a checkpoint of the example '{}'", checkpoint.string(), name));
  RunFile file(example.default_run_file);
  file.load_text(settings, checkpoint.string());
  const RunFile before = file;
  change(file);

  for (const std::string& key : file.keys())
    if (file.differs(before, key) &&
        std::ranges::none_of(example.changeable, [&](std::string_view start) { return key.starts_with(start); }))
      file.reject({key}, fmt::format("a restart cannot change '{}'", key));
  constexpr Range any{0, 1e30};
  if (file.has("time.steps") && file.real("time.steps", any) + 0.5 < time / fixed_step)
    file.reject({"time.steps"}, fmt::format("'time.steps' is less than the checkpoint's, {:.0f}", time / fixed_step));
  if (file.has("time.end") && file.real("time.end", any) <= time - (fixed_step > 0 ? fixed_step : 1e-12 * time))
    file.reject({"time.end"}, fmt::format("'time.end' lies before the checkpoint's time, {:.6g}", time));
  if (fixed_step == 0) return file;
  if (file.differs(before, "time.step")) file.reject({"time.step"}, "a restart cannot change 'time.step'");
  file.keep_step(fixed_step);
  return file;
}

void refuse_earlier_output(const Destination& destination) {
  if (destination.overwrite || destination.restart) return;
  for (const auto& file : {destination.history(), destination.checkpoint()})
    if (std::error_code ignored; std::filesystem::exists(file, ignored))
      throw std::runtime_error(fmt::format(
          "'{}' holds the output of an earlier run. Continue it with --restart, replace it with --overwrite, or choose "
          "another folder with --output",
          destination.folder.string()));
}

/// The library's advice is for programmers.
std::string with_flags(std::string message) {
  constexpr std::string_view option = "{.overwrite = true}";
  const std::size_t at = message.find(option);
  return at == std::string::npos ? message : message.replace(at, option.size(), "--overwrite");
}

}  // namespace

int run_from_command_line(int argc, const char* const* argv, const Example& example) {
  std::string run_file;
  std::vector<std::string> assignments;
  std::string output = "output/" + example.name;
  std::string checkpoint;
  bool overwrite = false;

  CLI::App app(example.description, example.name);
  app.add_option("run_file", run_file, "TOML file; the keys that it leaves out keep the defaults below")
      ->check(CLI::ExistingFile.description(""))
      ->type_name("FILE");
  app.add_option("--set", assignments, "Override one key, as in --set mesh.levels=2; may be repeated")
      ->allow_extra_args(false)
      ->type_name("KEY=VALUE");
  app.add_option("--output", output, "Folder for the files")->capture_default_str()->type_name("DIR");
  app.add_flag("--overwrite", overwrite, "Replace the output of an earlier run");
  const CLI::Option* restart =
      app.add_option("--restart", checkpoint,
                     "Continue from this checkpoint, or from the output folder's, with its settings")
          ->expected(0, 1)
          ->type_name("[FILE]");
  app.footer(std::string(example.default_run_file));

  try {
    app.parse(argc, argv);
    if (run_file.empty() && checkpoint.ends_with(".toml")) std::swap(run_file, checkpoint);
    Destination destination{example.name, output, overwrite};
    if (*restart)
      destination.restart = checkpoint.empty() ? destination.checkpoint() : std::filesystem::path(checkpoint);
    const auto change = [&](RunFile& file) {
      if (!run_file.empty()) file.load(run_file);
      for (const std::string& assignment : assignments) file.set(assignment);
    };
    RunFile file(example.default_run_file);
    if (destination.restart)
      file = continued(example, *destination.restart, change);
    else
      change(file);
    refuse_earlier_output(destination);
    example.run(file, destination);
    return EXIT_SUCCESS;
  } catch (const Stopped& stop) {
    if (amr::rank() == 0) fmt::print(stderr, "{}: {}\n", example.name, stop.report);
    return EXIT_SUCCESS;
  } catch (const CLI::Success& help) {
    return amr::rank() == 0 ? app.exit(help) : EXIT_SUCCESS;
  } catch (const std::exception& error) {
    amr::exit_with_error(fmt::format("{}: error: {}", example.name, with_flags(error.what())));
  }
}

}  // namespace support
