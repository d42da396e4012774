#include "driver.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <fstream>
#include <stdexcept>
#include <utility>

#include <fmt/core.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/WithColor.h>
#include <llvm/Support/raw_ostream.h>
#include <llvm/Support/xxhash.h>

#include "emit/cpu.hpp"
#include "emit/cuda.hpp"
#include "emit/header.hpp"
#include "emit/report.hpp"
#include "emit/text.hpp"
#include "frontend/parse.hpp"
#include "lower.hpp"

namespace amrcc {
namespace {

namespace fs = std::filesystem;

/// The output's path tells apart one file that is built for two targets.
void assign_symbols(KernelFile& file, const fs::path& header) {
  for (Function& function : file.functions) {
    std::string identity = header.string() + function.full_name;
    for (const Parameter& parameter : function.parameters) identity += ", " + parameter.type;
    function.symbol = fmt::format("{}_{:012x}", with_ascii_names(function.name), llvm::xxHash64(identity) >> 16);
  }
}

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

void save_cuda(const KernelFile& file, const std::string& stem, const std::vector<std::string>& flags) {
  for (const Function& function : file.functions)
    if (function.gpu_obstacle)
      llvm::WithColor::warning(llvm::errs(), function.gpu_obstacle->place)
          << fmt::format("'{}' runs only on the CPU: {}\n", function.full_name, function.gpu_obstacle->text);
  save(stem + ".amr.cu", emit_cuda(file, stem + ".amr.cu"));
  save(stem + ".amr.flags", response_file_text(flags));
}

}  // namespace

bool compile(const Request& request) {
  if (!fs::is_regular_file(request.kernel_file))
    throw std::runtime_error(fmt::format("there is no file '{}'", request.kernel_file.string()));
  ParseResult parsed = parse(request.kernel_file, request.flags);
  if (!parsed.succeeded || !parsed.file) return parsed.succeeded;
  if (parsed.file->functions.empty())
    llvm::WithColor::warning(llvm::errs(), request.kernel_file.string())
        << "it has no function for the host to launch. Mark one with [[amr::kernel]], or instantiate a template\n";
  if (request.prints_report) llvm::outs() << emit_report(*parsed.file);
  if (!request.writes_files) return true;

  const std::string stem = (fs::absolute(request.output_folder) / request.kernel_file.stem()).lexically_normal();
  const fs::path header = stem + ".amr.hpp";
  const fs::path source = stem + ".amr.cpp";
  KernelFile& file = *parsed.file;
  assign_symbols(file, header);
  lower(file);
  file.fast_edges = request.fast_edges;
  file.checked = request.checked || std::ranges::any_of(request.flags, [](const std::string& flag) {
                   return flag == "-DAMR_CHECKED" || (flag.starts_with("-DAMR_CHECKED=") && !flag.ends_with("=0"));
                 });

  // The header is the build's target, so it comes last.
  fs::create_directories(header.parent_path());
  if (!request.depfile.empty()) save(request.depfile, depfile_text(file, header));
  save(source, emit_cpu(file, source, request.cuda));
  if (request.cuda) save_cuda(file, stem, request.flags);
  save(header, emit_header(file, header));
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
