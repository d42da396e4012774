# A user's project, built from scratch.
set(cases "")
set(link_flags "")
if(AMR_SANITIZE)
  set(link_flags -fsanitize=address,undefined)
else()
  list(APPEND cases AddSubdirectory FindPackage)
endif()
if(cuda_mode STREQUAL "EMULATE")
  list(APPEND cases Emulated)
endif()

foreach(case IN LISTS cases)
  add_test(NAME package.${case} COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/package_test.py ${case})
  set(environment
      "AMR_TEST_CMAKE=${CMAKE_COMMAND}" "AMR_TEST_CXX=${CMAKE_CXX_COMPILER}" "AMR_TEST_CUDA=${cuda_mode}"
      "AMR_TEST_AMRCC=$<TARGET_FILE:amrcc::amrcc>" "AMR_TEST_BUILD=${PROJECT_BINARY_DIR}" "AMR_TEST_LINK=${link_flags}")
  set_tests_properties(package.${case} PROPERTIES ENVIRONMENT "${environment}")
endforeach()
