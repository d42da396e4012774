#include "frontend/inputs.hpp"

#include <filesystem>

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/SHA256.h>

namespace amrcc {

using namespace clang;

namespace {

std::string private_prefix(const TokenLog& tokens) {
  std::string prefix = "amr_";
  for (std::size_t number = 0; number < tokens.size(); ++number)
    if (const IdentifierInfo* name = tokens[number].is(tok::identifier) ? tokens[number].getIdentifierInfo() : nullptr)
      if (name->getName().starts_with(prefix))
        prefix += name->getName().substr(prefix.size()).starts_with("x") ? "y" : "x";
  return prefix;
}

}  // namespace

void note_inputs(const Source& source, KernelFile& file) {
  using std::filesystem::weakly_canonical;
  file.system_includes = source.tokens->system_includes();
  file.private_prefix = private_prefix(*source.tokens);
  // CMake would fold a `..` that follows a link, and then wait for a file that does not exist.
  for (const std::string& path : source.all_files) file.dependencies.push_back(weakly_canonical(path));
  const std::filesystem::path folder = weakly_canonical(source.own_files.front()).parent_path();
  // The digest is of the text that was parsed, since the file may have changed by now.
  for (const std::string& path : source.own_files) {
    const OptionalFileEntryRef entry = source.compiler->getFileManager().getOptionalFileRef(path);
    if (const auto text =
            entry ? source.compiler->getSourceManager().getMemoryBufferForFileOrNone(*entry) : std::nullopt)
      file.own_files.push_back(
          {weakly_canonical(path).lexically_relative(folder),
           llvm::toHex(llvm::SHA256::hash(llvm::arrayRefFromStringRef(text->getBuffer())), /*LowerCase=*/true)});
  }
  for (const auto& [macro, is_undefined] : source.compiler->getPreprocessorOpts().Macros)
    if (!is_undefined && !macro.starts_with("AMRCC=") && !macro.starts_with("__GCC_"))
      file.definitions.push_back(macro);
}

}  // namespace amrcc
