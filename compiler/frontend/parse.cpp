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
#include <clang/Tooling/Tooling.h>

#include <amr/version.hpp>

#include "frontend/advice.hpp"
#include "frontend/attributes.hpp"
#include "frontend/token_log.hpp"

namespace amrcc {

using namespace clang;
namespace fs = std::filesystem;

namespace {

class AllDependencies : public DependencyCollector {
  bool needSystemDependencies() override { return true; }
};

using Examine = llvm::function_ref<void(Source&)>;

class Consumer : public ASTConsumer {
 public:
  Consumer(CompilerInstance& compiler, Examine examine)
      : compiler_(&compiler), tokens_(compiler.getPreprocessor()), examine_(examine) {
    dependencies_.attachToPreprocessor(compiler.getPreprocessor());
    own_files_.attachToPreprocessor(compiler.getPreprocessor());
    adviser_.emplace(compiler);
  }

  void HandleTranslationUnit(ASTContext& context) override {
    adviser_.reset();
    DiagnosticsEngine& diagnostics = compiler_->getDiagnostics();
    check_attribute_names(tokens_, diagnostics);
    if (diagnostics.hasErrorOccurred()) return;
    Source source{compiler_, &tokens_, Outline(*context.getTranslationUnitDecl(), tokens_),
                  dependencies_.getDependencies(), own_files_.getDependencies()};
    examine_(source);
    source.diagnostics.print(diagnostics);
  }

 private:
  const CompilerInstance* compiler_;
  TokenLog tokens_;
  AllDependencies dependencies_;
  DependencyCollector own_files_;
  std::optional<Adviser> adviser_;
  Examine examine_;
};

class Action : public ASTFrontendAction {
 public:
  explicit Action(Examine examine) : examine_(examine) {}

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance& compiler, StringRef /*path*/) override {
    return std::make_unique<Consumer>(compiler, examine_);
  }

 private:
  Examine examine_;
};

fs::path library_folder() {
  Dl_info library{};
  dladdr(reinterpret_cast<const void*>(&getClangFullVersion), &library);
  return fs::weakly_canonical(fs::path(library.dli_fname).parent_path());
}

/// Clang's own headers lie beside its library.
fs::path resource_folder() {
  fs::path folder = library_folder() / "clang" / CLANG_VERSION_MAJOR_STRING;
  if (!fs::exists(folder / "include"))
    throw std::runtime_error("Clang's headers are missing from '" + folder.string() +
                             "'. On Debian, install libclang-common-" CLANG_VERSION_MAJOR_STRING "-dev");
  return folder;
}

}  // namespace

std::string clang_path() { return library_folder().parent_path() / "bin/clang++"; }

std::vector<std::string> clang_flags(const std::vector<std::string>& flags) {
  std::vector<std::string> all{"-fsyntax-only", "-xc++",           "-std=c++20",
                               "-resource-dir", resource_folder(), "--system-header-prefix=amr/"};
  all.push_back("-DAMRCC=" + std::to_string(AMR_VERSION));
  // Whether `abs` truncates a real depends on which headers are included, and generated code includes more.
  all.emplace_back("-Werror=absolute-value");
  all.insert(all.end(), flags.begin(), flags.end());
  return all;
}

bool parse(const std::string& path, const std::vector<std::string>& flags, Examine examine) {
  std::vector<std::string> command = clang_flags(flags);
  command.insert(command.begin(), clang_path());
  command.push_back(path);
  const auto files = llvm::makeIntrusiveRefCnt<FileManager>(FileSystemOptions{});
  return tooling::ToolInvocation(command, std::make_unique<Action>(examine), files.get()).run();
}

}  // namespace amrcc
