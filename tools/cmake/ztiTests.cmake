# The CTest helpers. ztiHelpers.cmake includes this, and docs/build-systems.md is the manual.

# The file that a test is about. A target may be defined further down.
function(_zti_subject_file subject out)
  set(file "${subject}")
  if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/${subject}" AND NOT IS_ABSOLUTE "${subject}")
    set(file "${CMAKE_CURRENT_SOURCE_DIR}/${subject}")
  endif()
  if(subject MATCHES "^[A-Za-z0-9_.:+-]+$")
    set(exists "$<TARGET_EXISTS:${subject}>")
    set(file "$<${exists}:$<TARGET_FILE:${subject}>>$<$<NOT:${exists}>:${file}>")
  endif()
  set(${out} "${file}" PARENT_SCOPE)
endfunction()

function(zti_add_verify_test name subject)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "SET" "OPTIONS")
  if(arg_UNPARSED_ARGUMENTS OR arg_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR
      "usage: zti_add_verify_test(<name> <target-or-file> [SET <set>] [OPTIONS <option>...])")
  endif()
  if(arg_SET)
    list(APPEND arg_OPTIONS --set "${arg_SET}")
  endif()
  _zti_subject_file("${subject}" file)
  _zti_program(program)
  add_test(NAME "${name}" COMMAND "${program}" verify ${arg_OPTIONS} "${file}")
endfunction()

function(zti_add_diff_test name subject)
  cmake_parse_arguments(PARSE_ARGV 2 arg "EXACT" "BASELINE" "ALLOW;OPTIONS")
  if(arg_UNPARSED_ARGUMENTS OR arg_KEYWORDS_MISSING_VALUES OR NOT arg_BASELINE)
    message(FATAL_ERROR "usage: zti_add_diff_test(<name> <target-or-file> BASELINE <file> [EXACT] "
                        "[ALLOW <what>...] [OPTIONS <option>...])")
  endif()
  if(NOT arg_BASELINE MATCHES "^\\$<")
    cmake_path(ABSOLUTE_PATH arg_BASELINE)
  endif()
  if(NOT arg_EXACT)
    list(APPEND arg_OPTIONS --breaking)
  endif()
  list(TRANSFORM arg_ALLOW PREPEND "--allow=")
  _zti_subject_file("${subject}" file)
  _zti_program(program)
  add_test(NAME "${name}"
    COMMAND "${program}" diff ${arg_OPTIONS} ${arg_ALLOW} "${arg_BASELINE}" "${file}")
  # The baseline may be a released library or a list, which is not to be replaced.
  if(arg_BASELINE MATCHES "\\.json$")
    string(REGEX REPLACE "[^A-Za-z0-9_.+-]" "_" target "${name}-baseline")
    add_custom_target(${target}
      COMMAND "${CMAKE_COMMAND}" "-DZTI=${program}" "-DFILE=${file}" "-DBASELINE=${arg_BASELINE}"
              -P "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/ztiSaveBaseline.cmake"
      COMMENT "Saving the baseline of ${subject}" VERBATIM)
  endif()
endfunction()
