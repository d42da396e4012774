# Clang's package matches only its own minor version, so none is asked for.
find_package(Clang CONFIG QUIET HINTS /usr/lib/llvm-19 /usr/lib/llvm-20 /usr/lib/llvm-21 /usr/lib/llvm-22)
if(NOT Clang_FOUND OR LLVM_VERSION_MAJOR LESS 19)
  unset(Clang_DIR CACHE)
  unset(LLVM_DIR CACHE)
  message(FATAL_ERROR "amrcc needs Clang 19 or later. On Debian, install clang-19, libclang-19-dev, libclang-cpp19-dev "
                      "and llvm-19-dev. Or set Clang_DIR, or set AMR_COMPILER to a ready-made amrcc, or to OFF.")
endif()
set(amr_clang_version ${LLVM_VERSION_MAJOR} PARENT_SCOPE)
_amr_require(fmt libfmt-dev)

# Clang's headers take ten seconds to read, so the files are grouped by the headers that they need: the frontend's group
# reads the parser's, the analysis's reads the tree's, and the driver's reads none.
set(frontend
  analysis/device_library.cpp
  analysis/meaning.cpp
  analysis/paths.cpp
  analysis/reached.cpp
  analysis/uses.cpp
  back_ends.cpp
  emit/copy_check.cpp
  frontend/advice.cpp
  frontend/attributes.cpp
  frontend/columns.cpp
  frontend/constants.cpp
  frontend/diagnostics.cpp
  frontend/inputs.cpp
  frontend/outline.cpp
  frontend/parse.cpp
  frontend/particles.cpp
  frontend/signatures.cpp
  frontend/stage_signatures.cpp
  frontend/token_log.cpp
  frontend/types.cpp
  frontend/value_bytes.cpp
  frontend/value_types.cpp
  lower/copies.cpp
  lower/cpu_code.cpp
  lower/cuda_code.cpp
  lower/stage_code.cpp
  passes.cpp)
set(analysis
  analysis/footprints.cpp
  analysis/interpreter/accessors.cpp
  analysis/interpreter/calls.cpp
  analysis/interpreter/cell.cpp
  analysis/interpreter/cell_layout.cpp
  analysis/interpreter/evaluation.cpp
  analysis/interpreter/expressions.cpp
  analysis/interpreter/flow.cpp
  analysis/interpreter/flows.cpp
  analysis/interpreter/interval.cpp
  analysis/interpreter/memory.cpp
  analysis/interpreter/observer.cpp
  analysis/interpreter/operators.cpp
  analysis/interpreter/real.cpp
  analysis/interpreter/state.cpp
  analysis/interpreter/statements.cpp
  analysis/observers/costs.cpp
  analysis/observers/field_uses.cpp
  analysis/observers/hazards.cpp
  analysis/observers/legality.cpp
  analysis/observers/offset_limits.cpp
  analysis/observers/promotions.cpp
  analysis/observers/stage_arguments.cpp
  analysis/observers/stages.cpp)
set(driver
  analysis/traffic.cpp
  driver.cpp
  emit/cpu.cpp
  emit/cuda.cpp
  emit/cuda_ways.cpp
  emit/dump.cpp
  emit/exports.cpp
  emit/footprints.cpp
  emit/function.cpp
  emit/header.cpp
  emit/kernel_info.cpp
  emit/particles.cpp
  emit/report.cpp
  emit/text.cpp
  lower/kernels.cpp
  lower/symbols.cpp
  main.cpp
  spelling.cpp)
add_executable(amrcc ${frontend} ${analysis} ${driver})
set_target_properties(amrcc PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
foreach(group frontend analysis driver)
  set_source_files_properties(${${group}} PROPERTIES UNITY_GROUP ${group})
endforeach()
add_executable(amrcc::amrcc ALIAS amrcc)
target_include_directories(amrcc PRIVATE . "${PROJECT_SOURCE_DIR}/include")
target_include_directories(amrcc SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS} ${CLANG_INCLUDE_DIRS})
target_link_libraries(amrcc PRIVATE clang-cpp LLVM fmt::fmt ${CMAKE_DL_LIBS})
# Its time goes into Clang's parser, so more optimisation would only slow its own build.
target_compile_options(amrcc PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
# Clang's library is not sanitized, and shares allocators with its headers, so a project's sanitizers must stay out.
target_compile_options(amrcc PRIVATE -fno-sanitize=all)
target_link_options(amrcc PRIVATE -fno-sanitize=all)
# GCC sees a null pointer in a path of Clang's own headers that is never taken.
target_compile_options(amrcc PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-nonnull>)

# It finds the library's headers from its own place, which the build tree imitates.
file(RELATIVE_PATH include_from_bin "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
target_compile_definitions(amrcc PRIVATE AMRCC_INCLUDE_FROM_BIN="${include_from_bin}")
set_target_properties(amrcc PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
if(NOT PROJECT_BINARY_DIR STREQUAL PROJECT_SOURCE_DIR)
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/include" "${PROJECT_BINARY_DIR}/include" SYMBOLIC)
endif()
