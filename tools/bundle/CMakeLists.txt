# The component `gpu-check` installs all that `run` needs on a machine with a GPU. It runs every program whose name ends
# in _tests, and every example in examples.txt.
set(programs gpu_benchmarks cuda_tests les_tests property_tests solver_tests unit_tests
  contract_channel contract_heat contract_order contract_tank)
file(STRINGS examples.txt examples)
list(TRANSFORM examples REPLACE " .*" "")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS examples.txt)

set(apart COMPONENT gpu-check EXCLUDE_FROM_ALL)
install(TARGETS ${programs} ${examples} RUNTIME_DEPENDENCY_SET libraries RUNTIME DESTINATION bin ${apart})
# The C library must be the machine's own.
install(RUNTIME_DEPENDENCY_SET libraries PRE_EXCLUDE_REGEXES "^ld-" "^lib(c|m|dl|rt|pthread)[.]so"
        LIBRARY DESTINATION lib ${apart})
install(DIRECTORY "${PROJECT_SOURCE_DIR}/test/contract" DESTINATION . ${apart} FILES_MATCHING PATTERN expected.txt)
install(PROGRAMS run DESTINATION . ${apart})
install(FILES examples.txt DESTINATION . ${apart})

# A rehearsal. The tests and the contract programs run apart from it.
set(bundle "${CMAKE_CURRENT_BINARY_DIR}/a bundle")
add_cuda_test(bundle bash -c [["$0" --install "$1" --component gpu-check --prefix "$2" && "$2/run" --brief examples benchmarks]]
              "${CMAKE_COMMAND}" "${PROJECT_BINARY_DIR}" "${bundle}")
set_tests_properties(cuda.bundle PROPERTIES COST 100)
