#include "lower/kernels.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "analysis/traffic.hpp"

namespace amrcc {
namespace {

class Lowering {
 public:
  explicit Lowering(const KernelFile& file) : prefix_(file.private_prefix) {}

  void add(Function function) {
    function.declared_count = function.parameters.size();
    std::vector<std::string> arguments;
    arguments.reserve(function.parameters.size());
    for (const Parameter& parameter : function.parameters) arguments.push_back(parameter.name + "_given");
    if (marches(function.role)) arguments.front() = prefix_ + "carried";
    const std::string invocation = fmt::format("({})({})", function.full_name, fmt::join(arguments, ", "));
    function.statement = fmt::format("return {};", invocation);

    if (marches(function.role)) add_carrier(function, invocation);
    for (std::size_t number = 0; number < function.stages.size(); ++number) add_stage(function, number);
    if (function.role == Role::min || function.role == Role::max) add_upper_points(function);
    if (function.role == Role::red_black) {
      function.parameters.insert(function.parameters.end(), {point(function), integer("colour")});
      add_result(function, function.result_type, function.result_number_bytes, function.result_numbers);
      function.statement = fmt::format(
          "if ((({0}point_given.index(0) + {0}point_given.index(1) + {0}point_given.index(2)) & 1) == {0}colour_given) "
          "{0}result_given() = {1};",
          prefix_, invocation);
      function.form = Form::sweep;
    } else if (function.role == Role::boundary) {
      add_result(function, function.result_type, function.result_number_bytes, function.result_numbers);
      function.statement = fmt::format("{}result_given() = {};", prefix_, invocation);
      function.form = Form::on_boundary;
    }
    functions_.push_back(std::move(function));
  }

  std::vector<Function> finish() { return std::move(functions_); }

 private:
  [[nodiscard]] Parameter point(const Function& function) const {
    Parameter made;
    made.kind = Parameter::Kind::point;
    made.name = prefix_ + "point";
    made.dimensions = function.dimensions;
    made.type = fmt::format("amr::Point<{}>", function.dimensions);
    return made;
  }

  [[nodiscard]] Parameter integer(const char* name) const {
    Parameter made;
    made.name = prefix_ + name;
    made.type = made.host_type = "int";
    made.size = made.alignment = sizeof(int);
    return made;
  }

  void add_result(Function& function, const std::string& type, std::size_t number_bytes, std::size_t numbers) const {
    Parameter& result = function.parameters.emplace_back();
    result.kind = Parameter::Kind::out;
    result.name = prefix_ + "result";
    result.dimensions = function.dimensions;
    result.element_type = type;
    result.type = fmt::format("amr::Out<{}, {}>", type, function.dimensions);
    result.size = number_bytes;
    result.components.assign(numbers, {.read = std::nullopt, .written = true});
    function.role = Role::kernel;
  }

  /// What is left of a march is the order of the layers. The carried value lies in a field on the surface.
  void add_carrier(Function& function, const std::string& invocation) {
    function.march = function.role == Role::upward ? amr::detail::March::upward : amr::detail::March::downward;
    const bool is_wide = std::ranges::max(function.carried, {}, &CarriedNumber::bytes).bytes > sizeof(float);
    const char* word = is_wide ? "double" : "float";
    std::string carrier = fmt::format("::amr::detail::Carrier<{}", word);
    for (const auto& [type, byte, bytes] : function.carried)
      carrier += fmt::format(", ::amr::detail::CarriedNumber<{}, {}>", type, byte);
    function.statement = fmt::format(
        "using {0}carrier = {1}>; auto {0}carried = {0}carrier::resume({2}_given, {0}result_given(), "
        "{0}point_given.index(2) == {0}first_given); {3}; {0}result_given() = {0}carrier::pack({0}carried);",
        prefix_, carrier, function.parameters.front().name, invocation);

    function.parameters.insert(function.parameters.end(), {point(function), integer("first")});
    add_result(function, fmt::format("::std::array<{}, {}>", word, function.carried.size()), is_wide ? 8 : 4,
               function.carried.size());
    Parameter& words = function.parameters.back();
    words.dimensions = 2;
    words.on_surface = true;
    words.type = fmt::format("amr::Out<{}, 2>", words.element_type);
  }

  /// From the parameters that `add_stage` gives a stage.
  [[nodiscard]] std::string spell_argument(const Function& kernel, const StageArgument& argument) const {
    const auto given = [&](int parameter) { return kernel.parameters[parameter].name + "_given"; };
    const std::string& type = argument.type;
    std::string text = type + "{}";
    if (const auto* shifted = std::get_if<StageArgument::Shifted>(&argument.origin)) {
      text = shifted->field ? given(*shifted->field) : point(kernel).name + "_given";
      const int axes = shifted->field ? kernel.parameters[*shifted->field].dimensions : kernel.dimensions;
      if (const auto& by = shifted->shift; by != amr::detail::Index{})
        text += fmt::format(".shifted({})", fmt::join(by.begin(), by.begin() + axes, ", "));
    } else if (const auto* integer = std::get_if<StageArgument::Integer>(&argument.origin)) {
      text = fmt::format("static_cast<{}>({}LL)", type, integer->value);
    } else if (const auto* real = std::get_if<StageArgument::Real>(&argument.origin)) {
      text = fmt::format("static_cast<{}>({:a})", type, std::bit_cast<double>(real->bits));
    } else if (const auto* passed = std::get_if<StageArgument::Passed>(&argument.origin)) {
      text = given(passed->parameter);
      if (passed->byte) text = fmt::format("::amr::detail::part_at<{}>({}, {})", type, text, *passed->byte);
    }
    return argument.is_rvalue ? fmt::format("static_cast<{}>({})", type, text) : text;
  }

  /// A stage takes its fields, all of the kernel's values, so that both have the same arguments, and its point.
  void add_stage(Function& kernel, std::size_t number) {
    Stage& stage = kernel.stages[number];
    for (int at = 0; at < std::ssize(kernel.parameters); ++at) {
      const Parameter& parameter = kernel.parameters[at];
      if (parameter.kind != Parameter::Kind::value && !stage.fields.contains(at)) continue;
      Parameter& own = stage.parameters.emplace_back(parameter);
      own.components = stage.reads[at];
      own.components.resize(parameter.components.size());
    }
    stage.parameters.push_back(point(kernel));
    stage.parameters.back().is_unproved = std::ranges::any_of(kernel.parameters, [](const Parameter& parameter) {
      return parameter.kind == Parameter::Kind::point && parameter.is_unproved;
    });
    std::vector<std::string> arguments;
    arguments.reserve(stage.arguments.size());
    for (const StageArgument& argument : stage.arguments) arguments.push_back(spell_argument(kernel, argument));
    const std::string invocation = fmt::format("({})({})", stage.name, fmt::join(arguments, ", "));
    stage.statement = fmt::format("return {};", invocation);
    if (stage.flux_axis < 0) return;

    Function faces;
    faces.form = Form::on_faces;
    faces.full_name = kernel.full_name;
    faces.symbol = stage.symbol_on_faces = fmt::format("{}_flux_{}", kernel.symbol, number);
    faces.dimensions = kernel.dimensions;
    faces.parameters = stage.parameters;
    faces.unsupported = kernel.unsupported;
    faces.stated_reach = kernel.stated_reach;
    faces.defers_checks = stage.defers_checks;
    const std::string numbers = fmt::format("::std::array<{}, {}>", stage.number_type, stage.numbers);
    add_result(faces, numbers, stage.number_bytes, stage.numbers);
    faces.statement = fmt::format("{}result_given() = ::std::bit_cast<{}>({});", prefix_, numbers, invocation);
    functions_.push_back(std::move(faces));
  }

  /// A kernel that stores the terms of a minimum or a maximum on upper nodes and faces. It drops all that is written.
  void add_upper_points(Function& kernel) {
    for (const Parameter& field : kernel.parameters) {
      if (!field.is_field()) continue;
      const std::vector<amr::detail::Read> reads = component_groups(field);
      unsigned& unseen = kernel.unseen_axes.emplace_back();
      for (int axis = 0; axis < field.dimensions && !reads.empty(); ++axis)
        if (amr::detail::extent(reads).upper[axis] == 0) unseen |= 1U << axis;
    }
    if (std::ranges::count(kernel.unseen_axes, 0U) == std::ssize(kernel.unseen_axes)) return;

    Function upper;
    upper.form = Form::on_upper_points;
    upper.full_name = kernel.full_name;
    upper.symbol = kernel.symbol_on_upper_points = kernel.symbol + "_upper";
    upper.dimensions = kernel.dimensions;
    upper.parameters = kernel.parameters;
    upper.unsupported = kernel.unsupported;
    upper.stated_reach = kernel.stated_reach;
    std::vector<std::string> arguments;
    for (Parameter& parameter : upper.parameters) {
      arguments.push_back(parameter.name + "_given");
      if (!parameter.is_written()) continue;
      upper.statement += fmt::format("{0} {1}_own = {2}; ", parameter.element_type, parameter.name,
                                     parameter.kind == Parameter::Kind::out ? "{}" : arguments.back() + "()");
      arguments.back() = fmt::format("{}(&{}_own)", parameter.type, parameter.name);
      parameter.kind = Parameter::Kind::in;
      parameter.type = fmt::format("amr::In<{}, {}>", parameter.element_type, kernel.dimensions);
      for (ComponentUse& use : parameter.components) use.written = false;
    }
    const char* wide = kernel.reduces_reals ? "double" : "::std::int64_t";
    add_result(upper, fmt::format("::std::array<{}, {}>", wide, kernel.reduced_numbers), 8, kernel.reduced_numbers);
    upper.statement += fmt::format("{}result_given() = ::amr::detail::widened<{}>(({})({}));", prefix_, wide,
                                   kernel.full_name, fmt::join(arguments, ", "));
    functions_.push_back(std::move(upper));
  }

  std::string prefix_;
  std::vector<Function> functions_;
};

}  // namespace

void lower_to_kernels(KernelFile& file) {
  Lowering lowering(file);
  for (Function& function : file.functions) lowering.add(std::move(function));
  file.functions = lowering.finish();
}

}  // namespace amrcc
