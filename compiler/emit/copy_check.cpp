#include "emit/copy_check.hpp"

#include <algorithm>

#include <clang/AST/ASTContext.h>
#include <clang/AST/Expr.h>
#include <clang/Frontend/ASTUnit.h>
#include <clang/Tooling/Tooling.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/Support/WithColor.h>

#include "analysis/meaning.hpp"
#include "emit/function.hpp"
#include "frontend/parse.hpp"

namespace amrcc {

using namespace clang;

namespace {

/// The copy, and last a namespace with a function that calls each of the file's.
std::string copy_with_callers(const KernelFile& file) {
  SourceWriter out("copy", file.path);
  for (const std::string& include : file.system_includes) out.line("{}", include);
  out.line("#include <amr/kernel.hpp>");
  emit_user_code(out, file.plain_code, {"namespace"});
  out.enter({"namespace", fmt::format("namespace {}callers", file.private_prefix)});
  for (int number = 0; const Function& function : file.functions) {
    std::vector<std::string> declared;
    std::vector<std::string> passed;
    for (const Parameter& parameter : function.parameters) {
      const char* reference = passed.empty() && marches(function.role) ? "&" : " const&";
      passed.push_back(file.private_prefix + std::to_string(passed.size()));
      declared.push_back(fmt::format("{}{} {}", parameter.type,
                                     parameter.kind == Parameter::Kind::value ? reference : "", passed.back()));
    }
    out.line("void {}caller_{}({}) {{ ({})({}); }}", file.private_prefix, number++, fmt::join(declared, ", "),
             function.full_name, fmt::join(passed, ", "));
  }
  return out.finish();
}

const DeclContext& last_namespace_in(const DeclContext& context) {
  const DeclContext* last = &context;
  for (const Decl* declaration : context.decls())
    if (const auto* space = dyn_cast<NamespaceDecl>(declaration)) last = space;
  return *last;
}

const FunctionDecl& called_by(const FunctionDecl& caller) {
  const auto* statement = cast<Expr>(cast<CompoundStmt>(caller.getBody())->body_front());
  return *cast<CallExpr>(statement->IgnoreImplicit())->getDirectCallee();
}

}  // namespace

bool check_copy(const KernelFile& file, const std::vector<std::string>& flags) {
  if (file.functions.empty()) return true;
  constexpr const char* advice =
      "kernels are compiled from a copy of what they reach, in an unnamed namespace, with the library's headers "
      "included first and without your pragmas. Do not let them depend on any of that\n";
  std::vector<std::string> command = clang_flags(flags);
  // The diagnostics that a test expects are the original's.
  std::erase_if(command, [](const std::string& word) { return word == "-Xclang" || word.starts_with("-verify"); });
  command.emplace_back("-w");
  const std::unique_ptr<ASTUnit> unit =
      tooling::buildASTFromCodeWithArgs(copy_with_callers(file), command, "amrcc-copy.cpp", clang_path());
  if (!unit || unit->getDiagnostics().hasErrorOccurred()) {
    llvm::WithColor::error(llvm::errs(), file.path)
        << "this file compiles, but the copy that amrcc makes of it does not: " << advice;
    return false;
  }
  auto function = file.functions.begin();
  for (const Decl* caller :
       last_namespace_in(last_namespace_in(*unit->getASTContext().getTranslationUnitDecl())).decls()) {
    const std::vector<Finding> copied = trace_meaning(called_by(*cast<FunctionDecl>(caller)));
    const auto [own, other] = std::ranges::mismatch(function->meaning, copied, {}, &Finding::text, &Finding::text);
    if (own != function->meaning.end() || other != copied.end()) {
      llvm::WithColor::error(llvm::errs(), own != function->meaning.end() ? own->place : other->place)
          << fmt::format("this would not mean in '{}' what it means on the host: {}", function->full_name, advice);
      return false;
    }
    ++function;
  }
  return true;
}

}  // namespace amrcc
