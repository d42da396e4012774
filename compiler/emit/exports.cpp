#include "emit/exports.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <span>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/JSON.h>

#include "emit/footprints.hpp"
#include "emit/header.hpp"

namespace amrcc {
namespace {

namespace json = llvm::json;

std::string as_utf8(const std::string& text) { return json::isUTF8(text) ? text : json::fixUTF8(text); }

const char* kind_in_json(const Parameter& parameter) {
  if (parameter.is_field()) return "field";
  if (parameter.kind == Parameter::Kind::particle) return "particles";
  return parameter.entry_bytes > 0 ? "table" : "value";
}

const char* kind_in_json(const Function& function) {
  if (function.form != Form::plain) return function.form == Form::sweep ? "sweep" : "boundary";
  if (prolongs_or_restricts(function.role)) return function.role == Role::prolong ? "prolong" : "restrict";
  return function.role == Role::kernel || function.role == Role::tag ? "kernel" : "reduction";
}

class Exporter {
 public:
  Exporter(const KernelFile& file, const std::string& path) : file_(&file), out_(path, file.path) {}

  Exports run() {
    out_.line("#include <amr/detail/exports.hpp>");
    emit_host_code(out_, *file_);
    json::Array functions;
    for (const Function& function : file_->functions)
      if (!function.is_derived()) functions.push_back(describe(function));
    json::Array constants;
    for (const auto& [name, type] : file_->constants) {
      spell(type, fmt::format("decltype(::{})", name));
      constants.push_back(json::Object{{"name", name}, {"type", type}, {"value", add_writer({}, {}, "::" + name)}});
    }
    json::Object aliases;
    for (const auto& [name, type] : file_->aliases) aliases[name] = type;
    json::Array types;
    for (std::size_t number = 0; number < file_->types.size(); ++number) types.push_back(describe_type(number));

    out_.enter({});
    if (!entries_.empty()) {
      out_.line("static const ::amr::detail::Export {}list[] = {{", file_->private_prefix);
      for (const std::string& entry : entries_) out_.line("{},", entry);
      out_.line("}};");
    }
    out_.line("const ::std::span<const ::amr::detail::Export> amr_exports{{{}}};",
              entries_.empty() ? "" : file_->private_prefix + "list");

    std::string text;
    llvm::raw_string_ostream(text) << json::Value(json::Object{{"inputs", describe_inputs()},
                                                               {"types", std::move(types)},
                                                               {"constants", std::move(constants)},
                                                               {"aliases", std::move(aliases)},
                                                               {"functions", std::move(functions)}});
    return {text, out_.finish()};
  }

 private:
  std::size_t add(std::string entry) {
    entries_.push_back(std::move(entry));
    return entries_.size() - 1;
  }

  /// Adds a `WriteValue` for an expression, which may follow some statements.
  std::size_t add_writer(const Scope& scope, const std::vector<std::string>& statements, const std::string& value) {
    const std::string name = fmt::format("{}write_{}", file_->private_prefix, entries_.size());
    out_.enter(scope);
    out_.line("static bool {}(void* {}to) {{", name, file_->private_prefix);
    for (const std::string& statement : statements) out_.line("{}", statement);
    out_.line("return ::amr::detail::write_value({}to, {});", file_->private_prefix, value);
    out_.line("}}");
    std::string qualifier = "::";
    for (const std::string& opening : scope)
      if (opening != "namespace" && opening != "inline namespace")
        qualifier += opening.substr(opening.rfind(' ') + 1) + "::";
    return add("&" + qualifier + name);
  }

  /// Those of its bases and anonymous members too. Of several with one name, only the record's own can be named.
  [[nodiscard]] std::vector<ValueType::Member> members_of(const ValueType& record) const {
    std::vector<ValueType::Member> all;
    for (const ValueType::Member& member : record.members) {
      if (!member.name.empty()) {
        all.push_back(member);
        continue;
      }
      for (ValueType::Member inherited : members_of(file_->types[member.type])) {
        inherited.first_bit += member.first_bit;
        if (std::ranges::count(record.members, inherited.name, &ValueType::Member::name) == 0) all.push_back(inherited);
      }
    }
    std::map<std::string, int> counts;
    for (const ValueType::Member& member : all) ++counts[member.name];
    std::erase_if(all, [&](const ValueType::Member& member) { return counts[member.name] > 1; });
    return all;
  }

  /// Gives a type and its parts an alias each, since they may have no name of their own.
  void spell(std::size_t number, const std::string& spelling) {
    const auto [place, is_new] = aliases_.try_emplace(number, fmt::format("{}type_{}", file_->private_prefix, number));
    if (!is_new) return;
    const std::string& alias = place->second;
    out_.enter({});
    out_.line("using {} = ::std::remove_cvref_t<{}>;", alias, spelling);
    const ValueType& type = file_->types[number];
    if (type.kind == TypeKind::array && type.element)
      spell(*type.element, fmt::format("decltype(::std::declval<{}&>()[0])", alias));
    for (const ValueType::Member& member : members_of(type))
      spell(member.type, fmt::format("decltype({}::{})", alias, member.name));
  }

  /// A member that follows others gets its value from an aggregate that is initialised up to it.
  json::Value add_renewal(std::size_t number, const std::string& name) {
    const ValueType& record = file_->types[number];
    const std::string own = file_->private_prefix + "own";
    std::vector<std::string> earlier;
    for (const ValueType::Member& member : record.members) {
      const std::string& type = file_->types[member.type].name;
      if (!record.is_aggregate || member.name.empty() || type.ends_with(']')) break;
      if (member.name == name)
        return add_writer(
            {},
            {fmt::format("const auto& {} = *static_cast<{}*>({}to);", own, aliases_[number], file_->private_prefix)},
            fmt::format("{}{{{}}}", aliases_[number], fmt::join(earlier, ", ")));
      earlier.push_back(fmt::format("{}.{}", own, member.name));
    }
    return nullptr;
  }

  json::Object describe_type(std::size_t number) {
    constexpr std::array kinds{"boolean",     "signed", "unsigned", "real",  "complex",
                               "enumeration", "array",  "record",   "opaque"};
    const ValueType& type = file_->types[number];
    const bool is_spelt = type.kind == TypeKind::record && aliases_.contains(number);
    json::Array members;
    for (const auto& [name, of, first_bit, bits, follows_others] : members_of(type))
      members.push_back(json::Object{{"name", name},
                                     {"type", of},
                                     {"first_bit", first_bit},
                                     {"bits", bits},
                                     {"follows_others", follows_others},
                                     {"renewal", follows_others && is_spelt ? add_renewal(number, name) : nullptr}});
    json::Array enumerators;
    for (const auto& [name, value] : type.enumerators) enumerators.push_back(json::Array{name, value});
    json::Object described{{"kind", kinds[static_cast<int>(type.kind)]},
                           {"name", as_utf8(type.name)},
                           {"comment", as_utf8(type.comment)},
                           {"bytes", type.bytes},
                           {"alignment", type.alignment},
                           {"element", type.element},
                           {"count", type.count},
                           {"is_aggregate", type.is_aggregate},
                           {"members", std::move(members)},
                           {"enumerators", std::move(enumerators)},
                           {"defaults", nullptr}};
    if (is_spelt) described["defaults"] = add(fmt::format("&::amr::detail::write_defaults<{}>", aliases_[number]));
    return described;
  }

  /// It is evaluated where the function is declared, and with the arguments of its template.
  json::Value add_default(const Function& function, const Parameter& parameter) {
    if (parameter.default_value.empty()) return nullptr;
    std::vector<std::string> statements;
    statements.reserve(function.template_parameters.size() + 1);
    for (const TemplateParameter& each : function.template_parameters)
      statements.push_back(each.value_type.empty()
                               ? fmt::format("using {} = {};", each.name, each.argument)
                               : fmt::format("constexpr {} {} = {};", each.value_type, each.name, each.argument));
    const std::string value = file_->private_prefix + "value";
    statements.push_back(fmt::format("const {}& {} = {};", parameter.host_type, value, parameter.default_value));
    return add_writer(function.scope, statements, value);
  }

  json::Object describe(const Function& function, const Parameter& parameter) {
    json::Object described{{"kind", kind_in_json(parameter)},
                           {"name", parameter.name},
                           {"type", parameter.value_type},
                           {"dimensions", parameter.dimensions},
                           {"default", add_default(function, parameter)}};
    if (parameter.is_field()) return described;
    spell(parameter.value_type, parameter.host_type + (parameter.entry_bytes > 0 ? "::value_type" : ""));
    out_.enter({});
    out_.line("static_assert(sizeof({}) == {}, \"this type had another size for amrcc\");",
              aliases_[parameter.value_type], file_->types[parameter.value_type].bytes);
    json::Array members;
    for (const auto& [name, byte, kind, bytes, count] : parameter.members)
      members.push_back(json::Array{name, byte, kind, bytes, count});
    described["members"] = std::move(members);
    return described;
  }

  json::Object describe(const Function& function) {
    json::Array parameters;
    for (const Parameter& parameter : std::span(function.parameters).first(function.declared_count))
      if (parameter.kind != Parameter::Kind::point && parameter.kind != Parameter::Kind::child)
        parameters.push_back(describe(function, parameter));
    json::Array arguments;
    for (const TemplateParameter& each : function.template_parameters)
      arguments.push_back(json::Array{each.argument, each.default_argument});
    const std::string symbol = "::amr::detail::generated::" + function.symbol;
    const std::string entry =
        prolongs_or_restricts(function.role)
            ? fmt::format("+[](::amr::detail::{}Key) -> const ::amr::detail::UserTransfer& {{ return {}; }}",
                          function.role == Role::prolong ? "Prolong" : "Restrict", symbol)
            : "&" + symbol;
    return json::Object{{"name", function.full_name},
                        {"kind", kind_in_json(function)},
                        {"comment", as_utf8(function.comment)},
                        {"uses", describe_uses(function)},
                        {"dimensions", function.dimensions},
                        {"template_arguments", std::move(arguments)},
                        {"parameters", std::move(parameters)},
                        {"result", function.result_value_type},
                        {"code", add(entry)}};
  }

  /// Paths are in hexadecimal, since they need not be UTF-8.
  [[nodiscard]] json::Object describe_inputs() const {
    json::Array all;
    for (const std::string& path : file_->dependencies) all.push_back(llvm::toHex(path));
    json::Object own;
    for (const auto& [path, sha256] : file_->own_files) own[llvm::toHex(path)] = sha256;
    return json::Object{{"all", std::move(all)}, {"own", std::move(own)}};
  }

  const KernelFile* file_;
  SourceWriter out_;
  std::vector<std::string> entries_;
  std::map<std::size_t, std::string> aliases_;  ///< by the number of the type
};

}  // namespace

Exports emit_exports(const KernelFile& file, const std::string& path) { return Exporter(file, path).run(); }

}  // namespace amrcc
