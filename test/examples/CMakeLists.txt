if(NOT TARGET dendrite_simulation)
  add_subdirectory(dendrite)
endif()
add_executable(dendrite_test dendrite_test.cpp)
target_link_libraries(dendrite_test PRIVATE dendrite_simulation GTest::gtest_main)
target_compile_definitions(dendrite_test PRIVATE TIP_SPEED_RUN_FILE="${PROJECT_SOURCE_DIR}/examples/dendrite/tip-speed.toml"
  DENDRITE_PROGRAM="$<TARGET_FILE:dendrite>")
add_dependencies(dendrite_test dendrite)
# The plain loop is compared with the kernel to the bit, and kernels fuse no multiply and add.
target_compile_options(dendrite_test PRIVATE -ffp-contract=off)
add_test(NAME examples.dendrite COMMAND dendrite_test --gtest_filter=-TipSpeed.*)
add_test(NAME examples.tip_speed COMMAND dendrite_test --gtest_filter=TipSpeed.*)
set_tests_properties(examples.tip_speed PROPERTIES LABELS slow)
label_long(examples.dendrite)
label_exhaustive(examples.tip_speed)

# Its kernels are not optimised in a sanitized build.
if(NOT AMR_SANITIZE)
  add_executable(blast_test blast_test.cpp blast_solutions.cpp)
  target_link_libraries(blast_test PRIVATE blast_simulation GTest::gtest_main)
  target_compile_definitions(blast_test PRIVATE DEEP_RUN_FILE="${PROJECT_SOURCE_DIR}/examples/blast/deep.toml"
    BLAST_PROGRAM="$<TARGET_FILE:blast>")
  add_dependencies(blast_test blast)
  add_test(NAME examples.blast COMMAND blast_test)
  set_tests_properties(examples.blast PROPERTIES LABELS "slow;long")
endif()

# These run the programs as a user does.
foreach(topic accuracy bad_input command_line faults les les_weather mhd ocean particles pictures restart run_files seismic
    seismic_absorber seismic_files seismic_ground)
  add_test(NAME examples.${topic} COMMAND "${AMR_PYTHON_WITH_H5PY}" -B ${CMAKE_CURRENT_SOURCE_DIR}/test_${topic}.py -v)
  set_tests_properties(examples.${topic} PROPERTIES
    ENVIRONMENT "EXAMPLES_BIN=$<TARGET_FILE_DIR:dendrite>;MPIRUN=${mpirun_words}")
endforeach()
set_tests_properties(examples.accuracy examples.bad_input examples.command_line examples.faults examples.les examples.les_weather examples.mhd
  examples.ocean examples.particles examples.pictures examples.restart examples.seismic examples.seismic_absorber examples.seismic_files
  examples.seismic_ground PROPERTIES LABELS slow)
# The longest start first, so that no core waits at the end.
set_tests_properties(examples.les examples.ocean examples.seismic examples.seismic_ground PROPERTIES COST 100)
# Other tests keep the other cores busy.
set_property(TEST examples.faults examples.les examples.les_weather examples.mhd examples.ocean examples.particles examples.seismic
  examples.seismic_absorber examples.seismic_files examples.seismic_ground APPEND PROPERTY ENVIRONMENT OMP_NUM_THREADS=1)
label_long(examples.accuracy examples.faults examples.les examples.les_weather examples.ocean examples.particles examples.restart examples.run_files
  examples.seismic examples.seismic_files examples.seismic_ground)
label_exhaustive(examples.seismic_absorber examples.seismic_ground)
