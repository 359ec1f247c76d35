# cmake -DZTI=program -DFILE=library -DBASELINE=file -P: replaces the baseline once it is complete.
cmake_minimum_required(VERSION 4.4)
cmake_path(GET BASELINE PARENT_PATH folder)
file(MAKE_DIRECTORY "${folder}")
execute_process(COMMAND "${ZTI}" nm --baseline "${FILE}"
  OUTPUT_FILE "${BASELINE}.new" RESULT_VARIABLE status)
if(NOT status EQUAL 0)
  file(REMOVE "${BASELINE}.new")
  message(FATAL_ERROR "${BASELINE} was left as it is")
endif()
file(RENAME "${BASELINE}.new" "${BASELINE}")
