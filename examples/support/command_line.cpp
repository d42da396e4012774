#include "support/command_line.hpp"

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <vector>

namespace support {

int run_from_command_line(int argc, const char* const* argv, const Example& example) {
  std::string run_file;
  std::vector<std::string> assignments;
  std::string output = "output/" + example.name;

  CLI::App app(example.description, example.name);
  app.add_option("run_file", run_file, "TOML file; the keys that it leaves out keep the defaults below")
      ->check(CLI::ExistingFile.description(""))
      ->type_name("FILE");
  app.add_option("--set", assignments, "Override one key, as in --set mesh.levels=2; may be repeated")
      ->allow_extra_args(false)
      ->type_name("KEY=VALUE");
  app.add_option("--output", output, "Folder for the pictures")->capture_default_str()->type_name("DIR");
  app.footer(std::string(example.default_run_file));

  try {
    app.parse(argc, argv);
    RunFile file(example.default_run_file);
    if (!run_file.empty()) file.load(run_file);
    for (const std::string& assignment : assignments) file.set(assignment);
    example.run(file, output);
    return EXIT_SUCCESS;
  } catch (const CLI::Success& help) {
    return app.exit(help);
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}: error: {}\n", example.name, error.what());
    return EXIT_FAILURE;
  }
}

}  // namespace support
