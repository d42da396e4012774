# The solutions of one rank and of three have the same bits.
separate_arguments(mpirun UNIX_COMMAND "${MPIRUN}")
foreach(ranks 1 3)
  execute_process(COMMAND ${mpirun} ${ranks} "${PROGRAM}" --gtest_filter=*OnEveryDevice* --gtest_brief=1
                  OUTPUT_VARIABLE output ECHO_OUTPUT_VARIABLE COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL "bits [0-9a-f]+" bits_on_${ranks} "${output}")
endforeach()
if(NOT bits_on_1 OR NOT bits_on_1 STREQUAL bits_on_3)
  message(FATAL_ERROR "The solutions differ")
endif()
