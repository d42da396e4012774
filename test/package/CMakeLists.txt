# A user's project, built from scratch. It is not sanitized, so it could not link a runtime that is.
if(AMR_SANITIZE)
  return()
endif()

foreach(case AddSubdirectory FindPackage)
  add_test(NAME package.${case} COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/package_test.py ${case})
  set(environment
      "AMR_TEST_CMAKE=${CMAKE_COMMAND}" "AMR_TEST_CXX=${CMAKE_CXX_COMPILER}"
      "AMR_TEST_AMRCC=$<TARGET_FILE:amrcc::amrcc>" "AMR_TEST_BUILD=${PROJECT_BINARY_DIR}")
  set_tests_properties(package.${case} PROPERTIES LABELS slow ENVIRONMENT "${environment}")
endforeach()
