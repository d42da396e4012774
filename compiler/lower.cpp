#include "lower.hpp"

#include <utility>

#include <fmt/format.h>

namespace amrcc {
namespace {

class Lowering {
 public:
  explicit Lowering(std::string prefix) : prefix_(std::move(prefix)) {}

  void add(Function function) {
    function.declared_count = function.parameters.size();
    std::vector<std::string> arguments;
    arguments.reserve(function.parameters.size());
    for (const Parameter& parameter : function.parameters) arguments.push_back(parameter.name + "_given");
    const std::string invocation = fmt::format("({})({})", function.full_name, fmt::join(arguments, ", "));
    function.statement = fmt::format("return {};", invocation);

    for (std::size_t number = 0; number < function.stages.size(); ++number) add_stage(function, number);
    if (function.role == Role::red_black) {
      Parameter colour;
      colour.name = prefix_ + "colour";
      colour.type = colour.host_type = "int";
      colour.size = colour.alignment = sizeof(int);
      function.parameters.insert(function.parameters.end(), {point(function), colour});
      add_result(function, function.result_type, function.result_number_bytes, function.result_numbers);
      function.statement = fmt::format(
          "if ((({0}point_given.index(0) + {0}point_given.index(1) + {0}point_given.index(2)) & 1) == {0}colour_given) "
          "{0}result_given() = {1};",
          prefix_, invocation);
      function.form = Form::sweep;
    } else if (function.role == Role::boundary) {
      add_result(function, function.result_type, function.result_number_bytes, function.result_numbers);
      function.statement = fmt::format("{}result_given() = {};", prefix_, invocation);
      function.form = Form::on_wall;
    }
    functions_.push_back(std::move(function));
  }

  std::vector<Function> finish() { return std::move(functions_); }

 private:
  [[nodiscard]] Parameter point(const Function& function) const {
    Parameter made;
    made.kind = Parameter::Kind::point;
    made.name = prefix_ + "point";
    made.type = fmt::format("amr::Point<{}>", function.dimensions);
    return made;
  }

  void add_result(Function& function, const std::string& type, std::size_t number_bytes, std::size_t numbers) const {
    Parameter& result = function.parameters.emplace_back();
    result.kind = Parameter::Kind::out;
    result.name = prefix_ + "result";
    result.element_type = type;
    result.type = fmt::format("amr::Out<{}, {}>", type, function.dimensions);
    result.size = number_bytes;
    result.components.assign(numbers, {.read = std::nullopt, .written = true});
    function.role = Role::kernel;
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
    for (std::size_t at = 0; (at = stage.invocation.find(Stage::point, at)) != std::string::npos;)
      stage.invocation.replace(at, 1, prefix_ + "point_given");
    if (stage.flux_axis < 0) return;

    Function faces;
    faces.form = Form::on_faces;
    faces.full_name = kernel.full_name;
    faces.symbol = stage.symbol_on_faces = fmt::format("{}_flux_{}", kernel.symbol, number);
    faces.dimensions = kernel.dimensions;
    faces.parameters = stage.parameters;
    faces.gpu_obstacle = kernel.gpu_obstacle;
    faces.stated_reach = kernel.stated_reach;
    const std::string numbers = fmt::format("::std::array<{}, {}>", stage.number_type, stage.numbers);
    add_result(faces, numbers, stage.number_bytes, stage.numbers);
    faces.statement = fmt::format("{}result_given() = ::std::bit_cast<{}>({});", prefix_, numbers, stage.invocation);
    functions_.push_back(std::move(faces));
  }

  std::string prefix_;
  std::vector<Function> functions_;
};

}  // namespace

void lower(KernelFile& file) {
  Lowering lowering(file.private_prefix);
  for (Function& function : file.functions) lowering.add(std::move(function));
  file.functions = lowering.finish();
}

}  // namespace amrcc
