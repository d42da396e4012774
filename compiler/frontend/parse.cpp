#include "frontend/parse.hpp"

#include <dlfcn.h>

#include <filesystem>
#include <memory>

#include <clang/AST/ASTConsumer.h>
#include <clang/Basic/Version.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/Utils.h>
#include <clang/Tooling/Tooling.h>

#include "frontend/advice.hpp"
#include "frontend/attributes.hpp"
#include "frontend/describe.hpp"
#include "frontend/token_log.hpp"

namespace amrcc {

using namespace clang;

namespace {

class AllDependencies : public DependencyCollector {
  bool needSystemDependencies() override { return true; }
};

class Consumer : public ASTConsumer {
 public:
  Consumer(CompilerInstance& compiler, std::optional<KernelFile>& file)
      : diagnostics_(&compiler.getDiagnostics()), tokens_(compiler.getPreprocessor()), file_(&file) {
    dependencies_.attachToPreprocessor(compiler.getPreprocessor());
    adviser_.emplace(compiler);
  }

  void HandleTranslationUnit(ASTContext& context) override {
    adviser_.reset();
    check_attribute_names(tokens_, *diagnostics_);
    if (diagnostics_->hasErrorOccurred()) return;
    KernelFile file = describe(context, tokens_);
    // CMake would fold a `..` that follows a link, and then wait for a file that does not exist.
    for (const std::string& path : dependencies_.getDependencies())
      file.dependencies.push_back(std::filesystem::weakly_canonical(path));
    if (!diagnostics_->hasErrorOccurred()) *file_ = std::move(file);
  }

 private:
  DiagnosticsEngine* diagnostics_;
  TokenLog tokens_;
  AllDependencies dependencies_;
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
std::filesystem::path resource_folder() {
  Dl_info library{};
  dladdr(reinterpret_cast<const void*>(&getClangFullVersion), &library);
  return std::filesystem::path(library.dli_fname).parent_path() / "clang" / CLANG_VERSION_MAJOR_STRING;
}

}  // namespace

ParseResult parse(const std::string& path, const std::vector<std::string>& flags) {
  std::vector<std::string> command{"clang++", "-fsyntax-only", "-xc++",           "-std=c++20",
                                   "-DAMRCC", "-resource-dir", resource_folder(), "--system-header-prefix=amr/"};
  // Whether `abs` truncates a real depends on which headers are included, and generated code includes more.
  command.emplace_back("-Werror=absolute-value");
  command.insert(command.end(), flags.begin(), flags.end());
  command.push_back(path);

  ParseResult result;
  const auto files = llvm::makeIntrusiveRefCnt<FileManager>(FileSystemOptions{});
  result.succeeded = tooling::ToolInvocation(command, std::make_unique<Action>(result.file), files.get()).run();
  if (result.file) result.file->path = path;
  return result;
}

}  // namespace amrcc
