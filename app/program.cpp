#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <system_error>
#include <utility>
#include <vector>

#include <amr/app/program.hpp>
#include <amr/error.hpp>
#include <amr/ranks.hpp>

#include "folder.hpp"
#include "key_table.hpp"
#include "restart.hpp"

namespace amr::app {
namespace {

struct OutputKey {
  const char* name;
  int default_value;
  Range range;
  int Output::* member;
};

constexpr std::array<OutputKey, 4> output_keys{{{"output.pictures", 4, {1, 9999}, &Output::pictures},
                                                {"output.pixels", 1024, {16, 8192}, &Output::pixels},
                                                {"output.snapshots", 4, {0, 9999}, &Output::snapshots},
                                                {"output.checkpoints", 4, {0, 9999}, &Output::checkpoints}}};

/// Declares those that the program's defaults lack, and returns them as TOML.
std::string add_output_keys(RunFile& file) {
  detail::KeyTable& keys = detail::KeyTable::of(file);
  std::string lines;
  for (const OutputKey& key : output_keys)
    if (!keys.has(key.name)) lines += fmt::format("{} = {}\n", key.name, key.default_value);
  keys.add_defaults(detail::parse_entries(lines, "the library's defaults"));
  return lines;
}

void refuse_earlier_output(const Output& output) {
  if (output.overwrite || output.restart) return;
  for (const char* file : {detail::history_file, detail::checkpoint_file})
    if (std::error_code ignored; std::filesystem::exists(output.folder / file, ignored))
      throw Error(fmt::format(
          "'{}' holds the output of an earlier run. Continue it with --restart, replace it with --overwrite, or choose "
          "another folder with --output",
          output.folder.string()));
}

/// The runtime's advice is for programmers.
std::string with_flags(std::string message) {
  constexpr std::string_view option = "{.overwrite = true}";
  const std::size_t at = message.find(option);
  return at == std::string::npos ? message : message.replace(at, option.size(), "--overwrite");
}

}  // namespace

int run(int argc, const char* const* argv, const Program& program) {
  std::string run_file;
  std::vector<std::string> assignments;
  std::string folder = "output/" + program.name;
  std::string checkpoint;
  bool overwrite = false;

  CLI::App flags(program.description, program.name);
  flags.add_option("run_file", run_file, "TOML file; the keys that it leaves out keep the defaults below")
      ->type_name("FILE");
  flags.add_option("--set", assignments, "Override one key, as in --set output.pictures=10; may be repeated")
      ->allow_extra_args(false)
      ->type_name("KEY=VALUE");
  flags.add_option("--output", folder, "Folder for the files")->capture_default_str()->type_name("DIR");
  flags.add_flag("--overwrite", overwrite, "Replace the output of an earlier run");
  const CLI::Option* restart =
      flags
          .add_option("--restart", checkpoint,
                      "Continue from this checkpoint, or from the output folder's, with its settings")
          ->expected(0, 1)
          ->type_name("[FILE]");

  try {
    RunFile file(program.defaults);
    flags.footer(add_output_keys(file).append(program.defaults));
    flags.parse(argc, argv);
    if (run_file.find('=') != std::string::npos && !std::filesystem::exists(run_file))
      throw Error(fmt::format("'{0}' is no run file. To change a key, write --set {0}", run_file));
    // Only now, since the value of a misspelt flag is taken for the run file, and the flag is the cause.
    if (const std::string problem = run_file.empty() ? "" : CLI::ExistingFile(run_file); !problem.empty())
      throw Error("run file: " + problem);
    if (run_file.empty() && checkpoint.ends_with(".toml")) std::swap(run_file, checkpoint);
    Output output{.folder = folder, .overwrite = overwrite};
    const auto change = [&] {
      if (!run_file.empty()) file.load(run_file);
      for (const std::string& assignment : assignments) file.set(assignment);
    };
    if (*restart) {
      output.restart = checkpoint.empty() ? output.folder : std::filesystem::path(checkpoint);
      if (checkpoint.empty() || std::filesystem::is_directory(checkpoint)) *output.restart /= detail::checkpoint_file;
      detail::continue_settings(file, program, *output.restart, change);
    } else {
      change();
    }
    refuse_earlier_output(output);
    for (const OutputKey& key : output_keys) output.*key.member = file.integer(key.name, key.range);
    output.identity = {.program = program.name, .settings = [&file] { return detail::KeyTable::of(file).as_toml(); }};
    program.simulate(file, output);
    return EXIT_SUCCESS;
  } catch (const detail::Stopped& stop) {
    if (rank() == 0) fmt::print(stderr, "{}: {}\n", program.name, stop.report);
    return EXIT_SUCCESS;
  } catch (const CLI::Success& help) {
    return rank() == 0 ? flags.exit(help) : EXIT_SUCCESS;
  } catch (const std::exception& error) {
    exit_with_error(fmt::format("{}: error: {}", program.name, with_flags(error.what())));
  }
}

}  // namespace amr::app
