#include <algorithm>
#include <deque>
#include <exception>
#include <filesystem>
#include <span>
#include <string_view>

#include <llvm/Support/CommandLine.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/WithColor.h>
#include <llvm/Support/thread.h>

#include "back_ends.hpp"
#include "driver.hpp"
#include "version.hpp"

namespace {

namespace cl = llvm::cl;

/// Clang and the analysis both recurse over expressions, and generated ones can be very long.
constexpr unsigned stack_bytes = 512U << 20;

int run(std::span<char*> words) {
  cl::OptionCategory ours("Options");
  const cl::opt<std::string> input(cl::Positional, cl::Required, cl::desc("<kernel file> [-- <flags for Clang>]"),
                                   cl::cat(ours));
  const cl::opt<std::string> output("output", cl::desc("Where NAME.amr.hpp and NAME.amr.cpp go (default: here)"),
                                    cl::value_desc("folder"), cl::init("."), cl::cat(ours));
  const cl::opt<std::string> depfile("depfile", cl::desc("Also write a Make rule that lists the included files"),
                                     cl::value_desc("file"), cl::cat(ours));
  const cl::opt<std::string> flags_from(
      "flags-from", cl::desc("Take the include paths and definitions from these compiler flags, one to a line"),
      cl::value_desc("file"), cl::cat(ours));
  const cl::opt<bool> report(
      "report", cl::desc("Print footprints and costs, and write files only if --output is given"), cl::cat(ours));
  const cl::opt<std::string> dump(
      "dump", cl::desc("Print the description after this pass, and write files only if --output is given"),
      cl::value_desc("pass"), cl::cat(ours));
  std::deque<cl::opt<bool>> back_ends;
  for (const amrcc::BackEnd& back_end : amrcc::all_back_ends())
    if (back_end.option_help != nullptr)
      back_ends.emplace_back(llvm::StringRef(back_end.name), cl::desc(back_end.option_help), cl::cat(ours));
  const cl::opt<bool> python(
      "python", cl::desc("Also write NAME.amr.json and NAME.amr.exports.cpp, by which Python calls the kernels"),
      cl::cat(ours));
  const cl::opt<bool> checked(
      "checked", cl::desc("Catch the first NaN written, and name the point of a read that is out of range"),
      cl::cat(ours));
  const cl::opt<bool> compact(
      "compact", cl::desc("Write one loop for all sizes of block, which builds faster and runs slower"), cl::cat(ours));
  const cl::list<int> edges("edges", cl::CommaSeparated, cl::value_desc("cells,..."),
                            cl::desc("Write fast loops for these edges of block alone, and a compact one for the rest"),
                            cl::cat(ours));
  cl::HideUnrelatedOptions(ours);
  cl::SetVersionPrinter([](llvm::raw_ostream& stream) { stream << "amrcc " << amrcc::version_text() << '\n'; });
  const auto dashes = std::ranges::find(words, std::string_view("--"));
  cl::ParseCommandLineOptions(static_cast<int>(dashes - words.begin()), words.data(),
                              "Turns point functions into kernels on a block-adaptive mesh.\n");

  try {
    amrcc::Request request{input.getValue(), output.getValue(), depfile.getValue()};
    request.prints_report = report;
    if (dump.getNumOccurrences() > 0) request.dump = dump.getValue();
    request.writes_files = (!report && !request.dump) || output.getNumOccurrences() > 0;
    for (const cl::opt<bool>& back_end : back_ends)
      if (back_end) request.back_ends.insert(back_end.ArgStr.str());
    request.checked = checked;
    request.for_python = python;
    if (compact || !edges.empty()) request.fast_edges = compact ? 0 : amrcc::edge_set({edges.begin(), edges.end()});
    if (!flags_from.empty()) request.flags = amrcc::read_preprocessor_flags(flags_from.getValue());
    if (dashes != words.end()) request.flags.insert(request.flags.end(), dashes + 1, words.end());
    const std::filesystem::path program = llvm::sys::fs::getMainExecutable(words[0], reinterpret_cast<void*>(&run));
    const auto headers = std::filesystem::weakly_canonical(program.parent_path() / AMRCC_INCLUDE_FROM_BIN);
    // That one must stay behind the C++ library's, which wraps its headers.
    if (headers != "/usr/include") request.flags.insert(request.flags.end(), {"-isystem", headers});
    return amrcc::compile(request) ? 0 : 1;
  } catch (const std::exception& error) {
    llvm::WithColor::error(llvm::errs(), "amrcc") << error.what() << '\n';
    return 1;
  }
}

}  // namespace

int main(int argc, char** argv) {
  int status = 1;
  llvm::thread(std::optional(stack_bytes), [&] { status = run({argv, argv + argc}); }).join();
  return status;
}
