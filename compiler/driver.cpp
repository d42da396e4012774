#include "driver.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <fstream>
#include <stdexcept>
#include <utility>

#include <fmt/format.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/WithColor.h>
#include <llvm/Support/raw_ostream.h>

#include "back_ends.hpp"
#include "emit/exports.hpp"
#include "emit/header.hpp"
#include "passes.hpp"
#include "spelling.hpp"

namespace amrcc {
namespace {

namespace fs = std::filesystem;

std::string escaped_for_make(const std::string& path) {
  std::string escaped;
  for (const char c : path) {
    if (c == ' ' || c == '#') escaped += '\\';
    if (c == '$') escaped += '$';
    escaped += c;
  }
  return escaped;
}

std::string depfile_text(const KernelFile& file, const fs::path& header) {
  std::string text = escaped_for_make(header) + ":";
  for (const std::string& dependency : file.dependencies) text += " \\\n  " + escaped_for_make(dependency);
  return text + '\n';
}

/// Through a temporary file that is renamed.
void save(const fs::path& path, const std::string& text) {
  if (llvm::Error error = llvm::writeToOutput(path.string(), [&](llvm::raw_ostream& stream) {
        auto& file = static_cast<llvm::raw_fd_ostream&>(stream << text);
        file.flush();
        const std::error_code failure = file.error();
        file.clear_error();
        return llvm::errorCodeToError(failure);
      }))
    throw std::runtime_error(fmt::format("cannot write '{}': {}", path.string(), llvm::toString(std::move(error))));
}

/// Those of `all` that bear on the preprocessor, each with its value.
std::vector<std::string> preprocessor_flags(const std::vector<std::string>& all) {
  constexpr std::array kept{"-D", "-U", "-I", "-isystem", "-iquote", "-idirafter", "-include"};
  std::vector<std::string> flags;
  for (std::size_t i = 0; i < all.size(); ++i) {
    const auto* const kind = std::ranges::find_if(kept, [&](const char* start) { return all[i].starts_with(start); });
    if (kind == kept.end()) continue;
    flags.push_back(all[i]);
    if (all[i] == *kind && i + 1 < all.size()) flags.push_back(all[++i]);
  }
  return flags;
}

/// nvcc mangles flags that hold quotes or commas, so its host compiler reads them from a file.
std::string response_file_text(const std::vector<std::string>& flags) {
  std::string text;
  for (const std::string& flag : preprocessor_flags(flags)) text += string_literal(flag) + '\n';
  return text;
}

void save_source(const Request& request, const KernelFile& file, const Target& target) {
  const BackEnd& back_end = find_back_end(target.back_end);
  for (const Function& function : file.functions)
    if (const auto found = function.unsupported.find(target.back_end); found != function.unsupported.end())
      llvm::WithColor::warning(llvm::errs(), found->second.place)
          << fmt::format("'{}' runs only on the CPU: {}\n", function.full_name, found->second.text);
  const fs::path path = request.output(back_end.suffix);
  save(path, back_end.emit(file, target, path));
  if (back_end.needs_flags_file) save(request.output(".amr.flags"), response_file_text(request.flags));
}

}  // namespace

bool compile(const Request& request) {
  if (!fs::is_regular_file(request.kernel_file))
    throw std::runtime_error(fmt::format("there is no file '{}'", request.kernel_file.string()));
  const auto [succeeded, file] = run_passes(request);
  if (!file || !request.writes_files) return succeeded;

  // The header is the build's target, so it comes last.
  const fs::path header = request.header();
  fs::create_directories(header.parent_path());
  if (!request.depfile.empty()) save(request.depfile, depfile_text(*file, header));
  for (const Target& target : file->targets) save_source(request, *file, target);
  if (request.for_python) {
    const fs::path source = request.output(".amr.exports.cpp");
    const Exports exports = emit_exports(*file, source);
    save(source, exports.source);
    save(request.output(".amr.json"), exports.description);
  }
  save(header, emit_header(*file, header));
  return true;
}

EdgeSet edge_set(const std::vector<int>& edges) {
  EdgeSet set = 0;
  for (const int edge : edges) {
    if (edge < 4 || !std::has_single_bit(static_cast<unsigned>(edge)))
      throw std::runtime_error(fmt::format("--edges has {}, but a block's edge is a power of two, at least 4", edge));
    set |= std::min(edge, 64);
  }
  return set;
}

std::vector<std::string> read_preprocessor_flags(const fs::path& path) {
  std::ifstream file(path);
  if (!file) throw std::runtime_error(fmt::format("cannot read '{}'", path.string()));
  std::vector<std::string> all;
  for (std::string line; std::getline(file, line);) {
    if (line.ends_with('\r')) line.pop_back();
    // CMake's way of keeping a flag and its value together.
    const std::size_t space =
        line.starts_with("SHELL:") ? line.erase(0, line.find(':') + 1).find(' ') : std::string::npos;
    all.push_back(line.substr(0, space));
    if (space != std::string::npos) all.push_back(line.substr(space + 1));
  }
  return preprocessor_flags(all);
}

}  // namespace amrcc
