#include "frontend/parse.hpp"

#include <dlfcn.h>

#include <filesystem>
#include <memory>
#include <stdexcept>

#include <clang/AST/ASTConsumer.h>
#include <clang/Basic/Version.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/Utils.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <clang/Tooling/Tooling.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/SHA256.h>

#include <amr/version.hpp>

#include "frontend/advice.hpp"
#include "frontend/attributes.hpp"
#include "frontend/copy_check.hpp"
#include "frontend/describe.hpp"
#include "frontend/token_log.hpp"

namespace amrcc {

using namespace clang;
namespace fs = std::filesystem;

namespace {

class AllDependencies : public DependencyCollector {
  bool needSystemDependencies() override { return true; }
};

/// They let a machine without amrcc tell whether generated files are out of date.
void note_inputs(const CompilerInstance& compiler, const DependencyCollector& own, KernelFile& file) {
  const fs::path folder = fs::weakly_canonical(own.getDependencies().front()).parent_path();
  for (const std::string& path : own.getDependencies())
    if (const auto text = llvm::MemoryBuffer::getFile(path))
      file.own_files.push_back(
          {fs::weakly_canonical(path).lexically_relative(folder),
           llvm::toHex(llvm::SHA256::hash(llvm::arrayRefFromStringRef((*text)->getBuffer())), /*LowerCase=*/true)});
  for (const auto& [macro, is_undefined] : compiler.getPreprocessorOpts().Macros)
    if (!is_undefined && !macro.starts_with("AMRCC=") && !macro.starts_with("__GCC_"))
      file.definitions.push_back(macro);
}

class Consumer : public ASTConsumer {
 public:
  Consumer(CompilerInstance& compiler, std::optional<KernelFile>& file)
      : compiler_(&compiler), tokens_(compiler.getPreprocessor()), file_(&file) {
    dependencies_.attachToPreprocessor(compiler.getPreprocessor());
    own_files_.attachToPreprocessor(compiler.getPreprocessor());
    adviser_.emplace(compiler);
  }

  void HandleTranslationUnit(ASTContext& context) override {
    adviser_.reset();
    DiagnosticsEngine& diagnostics = compiler_->getDiagnostics();
    check_attribute_names(tokens_, diagnostics);
    if (diagnostics.hasErrorOccurred()) return;
    KernelFile file = describe(context, tokens_);
    // CMake would fold a `..` that follows a link, and then wait for a file that does not exist.
    for (const std::string& path : dependencies_.getDependencies())
      file.dependencies.push_back(fs::weakly_canonical(path));
    note_inputs(*compiler_, own_files_, file);
    if (!diagnostics.hasErrorOccurred()) *file_ = std::move(file);
  }

 private:
  const CompilerInstance* compiler_;
  TokenLog tokens_;
  AllDependencies dependencies_;
  DependencyCollector own_files_;
  std::optional<Adviser> adviser_;
  std::optional<KernelFile>* file_;
};

class Action : public ASTFrontendAction {
 public:
  explicit Action(std::optional<KernelFile>& file) : file_(&file) {}

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance& compiler, StringRef /*path*/) override {
    return std::make_unique<Consumer>(compiler, *file_);
  }

 private:
  std::optional<KernelFile>* file_;
};

/// Clang's own headers lie beside its library.
fs::path resource_folder() {
  Dl_info library{};
  dladdr(reinterpret_cast<const void*>(&getClangFullVersion), &library);
  fs::path folder = fs::path(library.dli_fname).parent_path() / "clang" / CLANG_VERSION_MAJOR_STRING;
  if (!fs::exists(folder / "include"))
    throw std::runtime_error("Clang's headers are missing from '" + folder.string() +
                             "'. On Debian, install libclang-common-" CLANG_VERSION_MAJOR_STRING "-dev");
  return folder;
}

}  // namespace

ParseResult parse(const std::string& path, const std::vector<std::string>& flags) {
  std::vector<std::string> command{"clang++",
                                   "-fsyntax-only",
                                   "-xc++",
                                   "-std=c++20",
                                   "-resource-dir",
                                   resource_folder(),
                                   "--system-header-prefix=amr/"};
  command.push_back("-DAMRCC=" + std::to_string(AMR_VERSION));
  // Whether `abs` truncates a real depends on which headers are included, and generated code includes more.
  command.emplace_back("-Werror=absolute-value");
  command.insert(command.end(), flags.begin(), flags.end());
  command.push_back(path);

  ParseResult result;
  const auto files = llvm::makeIntrusiveRefCnt<FileManager>(FileSystemOptions{});
  result.succeeded = tooling::ToolInvocation(command, std::make_unique<Action>(result.file), files.get()).run();
  if (!result.file) return result;
  result.file->path = path;
  std::erase_if(command, [](const std::string& word) { return word == "-Xclang" || word.starts_with("-verify"); });
  result.succeeded = result.succeeded && check_copy(*result.file, {command.begin() + 1, command.end() - 1});
  return result;
}

}  // namespace amrcc
