find_package(Clang 19.1 CONFIG QUIET HINTS /usr/lib/llvm-19)
if(NOT Clang_FOUND)
  message(FATAL_ERROR "amrcc needs Clang 19. On Debian, install clang-19, libclang-19-dev, libclang-cpp19-dev and "
                      "llvm-19-dev. Or set AMR_COMPILER to a ready-made amrcc, or to OFF.")
endif()
_amr_require(fmt libfmt-dev)

set(frontend
  frontend/advice.cpp
  frontend/attributes.cpp
  frontend/copies.cpp
  frontend/copy_check.cpp
  frontend/describe.cpp
  frontend/device_code.cpp
  frontend/device_library.cpp
  frontend/meaning.cpp
  frontend/outline.cpp
  frontend/parse.cpp
  frontend/reached.cpp
  frontend/signatures.cpp
  frontend/stage_signatures.cpp
  frontend/token_log.cpp
  frontend/types.cpp
  frontend/uses.cpp
  frontend/value_bytes.cpp
  frontend/vector_maths.cpp)
set(analysis
  analysis/calls.cpp
  analysis/cell.cpp
  analysis/cell_layout.cpp
  analysis/costs.cpp
  analysis/expressions.cpp
  analysis/footprints.cpp
  analysis/hazards.cpp
  analysis/interval.cpp
  analysis/memory.cpp
  analysis/operators.cpp
  analysis/real.cpp
  analysis/remarks.cpp
  analysis/stages.cpp
  analysis/state.cpp
  analysis/statements.cpp)
set(driver
  main.cpp
  driver.cpp
  lower.cpp
  emit/cpu.cpp
  emit/cuda.cpp
  emit/cuda_ways.cpp
  emit/footprints.cpp
  emit/function.cpp
  emit/header.cpp
  emit/report.cpp
  emit/text.cpp)
add_executable(amrcc ${frontend} ${analysis} ${driver})
# Clang's headers take ten seconds to read, so each group reads them once.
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
