# The target `gpu_check` builds, and the component `gpu-check` installs, all that `run` needs on a machine with a GPU.

# The other tests of examples need HDF5, which a bundle lacks. These do not.
if(NOT TARGET les_tests)
  add_subdirectory("${PROJECT_SOURCE_DIR}/test/les" les)
endif()

set(programs gpu_benchmarks cuda_tests les_tests particle_tests property_tests solver_tests unit_tests
  contract_channel contract_heat contract_order contract_tank)
file(STRINGS examples.txt examples)
list(TRANSFORM examples REPLACE " .*" "")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS examples.txt)
add_custom_target(gpu_check)
add_dependencies(gpu_check ${programs} ${examples})

set(apart COMPONENT gpu-check EXCLUDE_FROM_ALL)
install(TARGETS ${programs} ${examples} RUNTIME_DEPENDENCY_SET libraries RUNTIME DESTINATION bin ${apart})
# The C library must be the machine's own, and so must HIP's, which belongs to its driver.
install(RUNTIME_DEPENDENCY_SET libraries PRE_EXCLUDE_REGEXES "^ld-" "^lib(c|m|dl|rt|pthread|amdhip64)[.]so"
        LIBRARY DESTINATION lib ${apart})
install(DIRECTORY "${PROJECT_SOURCE_DIR}/test/contract" DESTINATION . ${apart} FILES_MATCHING PATTERN expected.txt)
file(WRITE "${CMAKE_CURRENT_BINARY_DIR}/device.txt" "${amr_gpu}\n")
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/device.txt" DESTINATION . ${apart})
install(PROGRAMS run DESTINATION . ${apart})
install(FILES aims.txt checks.sh examples.txt main_kernels.awk races.sh same.awk table.awk
              "${PROJECT_SOURCE_DIR}/examples/les/benchmark.toml" DESTINATION . ${apart})

add_test(NAME bundle.verdicts COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/test_run.py" -v)

# Rehearsals. The tests and the contract programs run apart from them.
set(bundle "${CMAKE_CURRENT_BINARY_DIR}/a bundle")
add_test(NAME bundle.install
         COMMAND "${CMAKE_COMMAND}" --install "${PROJECT_BINARY_DIR}" --component gpu-check --prefix "${bundle}")
set_tests_properties(bundle.install PROPERTIES FIXTURES_SETUP bundle)
foreach(part examples stencils dendrite applications)
  add_cuda_test(bundle.${part} "${bundle}/run" --brief --report ${part}.txt ${part})
  set_tests_properties(cuda.bundle.${part} PROPERTIES FIXTURES_REQUIRED bundle COST 100)
endforeach()
# Without AMReX, only our side runs.
add_cuda_test(bundle.amrex "${bundle}/run" --brief --report amrex.txt amrex)
set_tests_properties(cuda.bundle.amrex PROPERTIES FIXTURES_REQUIRED bundle COST 100
  PASS_REGULAR_EXPRESSION " 0 FAILED, 0 MISSED and 1 NOT RUN")
get_directory_property(tests TESTS)
label_long(${tests})
label_exhaustive(cuda.bundle.applications)
set_property(TEST bundle.verdicts APPEND PROPERTY LABELS slow)
