#include "emit/dump.hpp"

#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/ADT/StringExtras.h>

#include "emit/footprints.hpp"

namespace amrcc {
namespace {

const char* name_of(Role role) {
  switch (role) {
    case Role::kernel:
      return "kernel";
    case Role::sum:
      return "sum";
    case Role::min:
      return "min";
    case Role::max:
      return "max";
    case Role::tag:
      return "tag";
    case Role::prolong:
      return "prolong";
    case Role::restrict:
      return "restrict";
    case Role::red_black:
      return "red_black";
    case Role::boundary:
      return "boundary";
    case Role::upward:
      return "upward";
    case Role::downward:
      return "downward";
  }
  return "";
}

const char* where_it_runs(Form form) {
  switch (form) {
    case Form::plain:
      return "";
    case Form::sweep:
      return "one colour of a red-black sweep";
    case Form::on_boundary:
      return "the boundary of the domain";
    case Form::on_faces:
      return "the fine faces of coarse-fine interfaces";
    case Form::on_upper_points:
      return "the upper nodes or faces of blocks";
  }
  return "";
}

class Dump {
 public:
  explicit Dump(const KernelFile& file) {
    add(0, "file {}", file.path);
    for (const auto& [path, sha256] : file.own_files) add(1, "input: {} {}", path, sha256);
    for (const std::string& definition : file.definitions) add(1, "definition: {}", definition);
    for (const std::string& include : file.system_includes) add(1, "library: {}", include);
    add(1, "private prefix: {}", file.private_prefix);
    for (const Function& function : file.functions) add_function(function);
    add_code("the header", file.host_code);
    add_code("the check", file.plain_code.snippets);
    for (const Target& target : file.targets) {
      add_code(target.back_end, target.code.snippets);
      for (const Mirror& mirror : target.mirrors) add(1, "{} holds {}", mirror.name, mirror.constant);
    }
  }

  std::string finish() { return std::move(text_); }

 private:
  template <class... Arguments>
  void add(int depth, fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    text_ += std::string(2 * static_cast<std::size_t>(depth), ' ') +
             fmt::format(format, std::forward<Arguments>(arguments)...) + '\n';
  }

  void add_uses(int depth, const std::string& field, const std::vector<ComponentUse>& uses, int dimensions) {
    for (std::size_t component = 0; component < uses.size(); ++component)
      if (uses[component].read || uses[component].written)
        add(depth, "{}[{}]: {}", field, component, describe_use(uses[component], dimensions));
  }

  void add_function(const Function& function) {
    add(0, "{} {} ({}D)", name_of(function.role), function.full_name, function.dimensions);
    if (!function.symbol.empty()) add(1, "symbol: {}", function.symbol);
    if (function.form != Form::plain) add(1, "runs on: {}", where_it_runs(function.form));
    for (const Parameter& parameter : function.parameters) {
      add(1, "parameter {}: {}{}", parameter.name, parameter.type, parameter.is_unproved ? ", guarded" : "");
      add_uses(2, parameter.name, parameter.components, function.dimensions);
    }
    if (!function.result_type.empty()) add(1, "returns: {}", function.result_type);
    if (function.stated_reach) add(1, "stated reach: {}", *function.stated_reach);
    if (function.flops > 0) add(1, "flops: {}{}", function.flops_may_be_more ? "at least " : "", function.flops);
    for (const auto& [path, line, cause] : function.obstacles)
      add(1, "blocks vectorisation: {}:{}: {}", path, line, cause);
    for (const Stage& stage : function.stages) add_stage(function, stage);
    for (const std::string& helper : function.helpers) add(1, "helper: {}", helper);
    for (const auto& [back_end, why] : function.unsupported)
      add(1, "not for {}: {}: {}", back_end, why.place, why.text);
    if (!function.statement.empty()) add(1, "statement: {}", function.statement);
  }

  void add_stage(const Function& kernel, const Stage& stage) {
    const auto corner = [&](const amr::detail::Index& offset) {
      return fmt::format("({})", fmt::join(offset.begin(), offset.begin() + kernel.dimensions, ", "));
    };
    add(1, "{} {}: called from {} to {}", stage.flux_axis < 0 ? "stage" : "flux", stage.name, corner(stage.calls.lower),
        corner(stage.calls.upper));
    if (stage.function >= 0) add(2, "number: {}", stage.function);
    for (const auto& [field, uses] : stage.reads) add_uses(2, kernel.parameters[field].name, uses, kernel.dimensions);
    if (!stage.statement.empty()) add(2, "statement: {}", stage.statement);
  }

  void add_code(const std::string& user, const std::vector<Snippet>& snippets) {
    if (!snippets.empty()) add(0, "code for {}", user);
    for (const Snippet& snippet : snippets) {
      if (!snippet.scope.empty()) add(1, "in {}:", fmt::join(snippet.scope, ", "));
      for (const llvm::StringRef line : llvm::split(snippet.text, '\n')) add(1, "| {}", line.str());
    }
  }

  std::string text_;
};

}  // namespace

std::string emit_dump(const KernelFile& file) { return Dump(file).finish(); }

}  // namespace amrcc
