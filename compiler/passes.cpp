// The passes of the compiler, in their order. Each is one function, whose header says what it does and needs.
#include "passes.hpp"

#include <algorithm>
#include <array>
#include <span>
#include <stdexcept>

#include <fmt/format.h>
#include <llvm/Support/WithColor.h>
#include <llvm/Support/raw_ostream.h>

#include "analysis/footprints.hpp"
#include "analysis/paths.hpp"
#include "analysis/uses.hpp"
#include "back_ends.hpp"
#include "emit/copy_check.hpp"
#include "emit/dump.hpp"
#include "emit/report.hpp"
#include "frontend/inputs.hpp"
#include "frontend/parse.hpp"
#include "frontend/signatures.hpp"
#include "lower/copies.hpp"
#include "lower/kernels.hpp"
#include "lower/stage_code.hpp"
#include "lower/symbols.hpp"

namespace amrcc {
namespace {

/// What the passes hand on to each other.
struct Unit {
  const Request* request;
  KernelFile file;
  Source* source = nullptr;  ///< null once Clang's tree is gone, to which the next two refer
  Facts facts{};
  TokenEdits edits{};  ///< those that all back ends share
  bool has_failed = false;
};

struct Pass {
  const char* name;
  const char* summary;
  void (*run)(Unit& unit);
  /// Whether it goes on with the other functions after one was refused, so that a run reports all their errors.
  bool tolerates_errors = false;
};

void rewrite_for_back_ends(Unit& unit) {
  for (const BackEnd& back_end : all_back_ends())
    if (back_end.option_help == nullptr || unit.request->back_ends.contains(back_end.name))
      back_end.rewrite(*unit.source, unit.facts, unit.edits, unit.file,
                       unit.file.targets.emplace_back(Target{back_end.name}));
}

void print_report(Unit& unit) {
  if (unit.file.functions.empty())
    llvm::WithColor::warning(llvm::errs(), unit.file.path) << "this file has no function for the host to launch. Mark "
                                                              "one with [[amr::kernel]], or instantiate a template\n";
  if (unit.request->prints_report) llvm::outs() << emit_report(unit.file);
}

/// These read Clang's tree, so they run before the parse ends.
constexpr std::array source_passes{
    Pass{"inputs", "lists the files and the definitions that the kernel file depends on",
         [](Unit& unit) { note_inputs(*unit.source, unit.file); }},
    Pass{"signatures", "finds the functions with attributes, and describes their parameters",
         [](Unit& unit) { describe_signatures(*unit.source, unit.request->for_python, unit.file); }},
    Pass{"footprints", "checks each function, and finds its footprints, guards, costs and stages",
         [](Unit& unit) { infer_footprints(*unit.source, unit.facts, unit.file); }, /*tolerates_errors=*/true},
    Pass{"paths", "finds the arguments that multiply each input on its way into a result",
         [](Unit& unit) { trace_paths(*unit.source, unit.file); }},
    Pass{"uses", "finds the helpers, constants and declarations that the functions need",
         [](Unit& unit) { find_uses(*unit.source, unit.facts, unit.file); }},
    Pass{"copies", "copies the user's code for the header, and what the functions need for the kernels",
         [](Unit& unit) { copy_user_code(*unit.source, unit.facts, unit.edits, unit.file); }},
    Pass{"stages", "numbers the stages and fluxes, and lets their calls find shared results",
         [](Unit& unit) { open_stages(*unit.source, unit.facts, unit.edits, unit.file); }},
    Pass{"back-ends", "rewrites the copy for each back end that was asked for", rewrite_for_back_ends},
};

/// These need only the description.
constexpr std::array description_passes{
    Pass{"check", "compiles the copy, and checks that it means what the original does",
         [](Unit& unit) { unit.has_failed = !check_copy(unit.file, unit.request->flags); }},
    Pass{"report", "warns of a file without functions, and prints what --report asks for", print_report},
    Pass{"symbols", "gives each function a name for the linker",
         [](Unit& unit) { assign_symbols(unit.file, unit.request->header()); }},
    Pass{"kernels", "turns sweeps, boundary functions, fluxes and extrema into plain kernels",
         [](Unit& unit) { lower_to_kernels(unit.file); }},
};

/// Returns whether all have succeeded.
bool run_all(std::span<const Pass> passes, Unit& unit) {
  for (const Pass& pass : passes) {
    if (unit.has_failed && !pass.tolerates_errors) break;
    if (unit.source == nullptr) {
      pass.run(unit);
    } else {
      unit.source->diagnostics.attempt(nullptr, [&] { pass.run(unit); });
      unit.has_failed = unit.source->diagnostics.has_errors();
    }
    if (unit.request->dump == pass.name) llvm::outs() << emit_dump(unit.file);
  }
  return !unit.has_failed;
}

void check_pass_name(const std::optional<std::string>& name) {
  if (!name) return;
  std::string list;
  for (const auto passes : {std::span<const Pass>(source_passes), std::span<const Pass>(description_passes)})
    for (const Pass& pass : passes) {
      if (*name == pass.name) return;
      list += fmt::format("\n  {:<12}{}", pass.name, pass.summary);
    }
  throw std::runtime_error(fmt::format("there is no pass '{}'. These are the passes, in their order:{}", *name, list));
}

bool defines_checked(const std::string& flag) {
  return flag == "-DAMR_CHECKED" || (flag.starts_with("-DAMR_CHECKED=") && !flag.ends_with("=0"));
}

}  // namespace

PassResult run_passes(const Request& request) {
  check_pass_name(request.dump);
  Unit unit{.request = &request, .file = {}};
  unit.file.path = request.kernel_file;
  unit.file.fast_edges = request.fast_edges;
  unit.file.checked = request.checked || std::ranges::any_of(request.flags, defines_checked);

  bool is_described = false;
  const bool parsed = parse(request.kernel_file, request.flags, [&](Source& source) {
    unit.source = &source;
    is_described = run_all(source_passes, unit);
    unit.source = nullptr;
  });
  if (!parsed || !is_described) return {parsed, std::nullopt};
  if (!run_all(description_passes, unit)) return {};
  return {true, std::move(unit.file)};
}

}  // namespace amrcc
