#include "lower/stage_code.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>
#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

#include "frontend/attributes.hpp"
#include "frontend/signatures.hpp"
#include "frontend/stage_signatures.hpp"

namespace amrcc {

using namespace clang;

void open_stages(const Source& source, const Facts& facts, TokenEdits& edits, KernelFile& file) {
  const TokenLog& tokens = *source.tokens;
  std::map<std::uint32_t, int> numbers;
  std::set<std::uint32_t> deferring;
  std::set<TokenRange> divisors;
  std::size_t most = 0;
  for (Function& function : file.functions) {
    most = std::max(most, function.stages.size());
    for (Stage& stage : function.stages) {
      stage.function = numbers.try_emplace(stage.definition, numbers.size()).first->second;
      if (stage.defers_checks) deferring.insert(stage.definition);
      divisors.insert(stage.divisors.begin(), stage.divisors.end());
    }
  }
  for (const auto& [first, last] : divisors) {
    const auto opening = tokens.find(SourceLocation::getFromRawEncoding(first));
    const auto closing = tokens.find(SourceLocation::getFromRawEncoding(last));
    if (opening && closing) edits.wrap_inside(*opening, *closing, " ::amr::detail::nonzero(", ")");
  }

  for (const Uses& of_one : facts.uses)
    for (const FunctionDecl* function : of_one.functions) {
      if (helper_role(*function) == HelperRole::none) continue;
      const FunctionDecl& written = as_written(*function);
      const auto number = numbers.find(written.getLocation().getRawEncoding());
      if (number == numbers.end()) continue;
      if (number->second >= 64)
        throw Refusal{{written.getLocation(), "a kernel file may use at most 64 stages and fluxes"}};
      std::vector<llvm::StringRef> key;
      for (const ParmVarDecl* parameter : written.parameters())
        if (!parameter->getName().empty()) key.push_back(parameter->getName());
      for (const unsigned position : integer_template_parameters(written))
        key.push_back(written.getDescribedFunctionTemplate()->getTemplateParameters()->getParam(position)->getName());
      const std::string type = written.isTemplated()
                                   ? tokens.spell(written.getFunctionTypeLoc().getReturnLoc().getSourceRange())
                                   : spell_type(written.getReturnType(), written.getASTContext());
      const std::string first = written.getParamDecl(first_input(*function))->getName().str();
      const std::string is_staged = fmt::format("::amr::detail::Staging::is_staged({}, {})", number->second, first);
      const std::string result = fmt::format("::amr::detail::Staging::result<{}, {}>({}, {}, {})", type, most,
                                             number->second, first, llvm::join(key, ", "));
      std::string& opening = edits[*tokens.find(written.getBody()->getBeginLoc())].after;
      opening = fmt::format(" if ({}) return {};", is_staged, result);
      if (!deferring.contains(number->first)) continue;
      // Where it is really called, the body runs again. All but its checks folds away.
      opening = fmt::format(" const auto {}body = [&]() AMR_DETAIL_INLINED_LAMBDA -> {} {{", file.private_prefix, type);
      edits[*tokens.find(written.getBody()->getEndLoc())].before =
          fmt::format("}}; if (!{1}) return {0}body(); const auto {0}found = {2}; {0}body(); return {0}found; ",
                      file.private_prefix, is_staged, result);
    }
}

}  // namespace amrcc
