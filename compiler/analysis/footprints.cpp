#include "analysis/footprints.hpp"

#include "analysis/interpreter/interpreter.hpp"
#include "analysis/observers/costs.hpp"
#include "analysis/observers/field_uses.hpp"
#include "analysis/observers/hazards.hpp"
#include "analysis/observers/legality.hpp"
#include "analysis/observers/offset_limits.hpp"
#include "analysis/observers/promotions.hpp"
#include "analysis/observers/stages.hpp"

namespace amrcc {
namespace {

/// Returns the description of the function, with all that the observers have added.
Function interpret(Source& source, const clang::FunctionDecl& declaration, Function function, Facts& facts,
                   bool tracks_arguments) {
  Interpreter interpreter(declaration, function,
                          tracks_arguments ? Interpreter::Tracking::arguments : Interpreter::Tracking::nothing);
  Warnings warnings;
  Legality legality(interpreter, warnings);
  OffsetLimits offset_limits(interpreter, warnings);
  Hazards hazards(interpreter, function);
  FieldUses field_uses(interpreter, function);
  Costs costs(interpreter, function, facts.loops);
  Promotions promotions(interpreter, warnings);
  Stages stages(interpreter, function, hazards, warnings, tracks_arguments);
  // Those that refuse come first, so that the others see only what is legal.
  interpreter.run({&legality, &offset_limits, &hazards, &field_uses, &costs, &promotions, &stages});
  source.diagnostics.warn(&declaration, warnings.all());
  return function;
}

}  // namespace

void infer_footprints(Source& source, Facts& facts, KernelFile& file) {
  for (std::size_t number = 0; number < source.functions.size(); ++number) {
    const clang::FunctionDecl* declaration = source.functions[number];
    Function& function = file.functions[number];
    source.diagnostics.attempt(declaration, [&] {
      // Most functions call no stage, and are spared the time that tracking their arguments takes.
      try {
        function = interpret(source, *declaration, function, facts, false);
      } catch (const Stages::NeedArguments&) {
        function = interpret(source, *declaration, function, facts, true);
      }
    });
  }
}

}  // namespace amrcc
