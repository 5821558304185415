# Lets `target` share one of the header sets of PrecompiledHeaders.cmake: std, core or widgets.
function(nightjar_share_headers target set)
    target_precompile_headers(${target} REUSE_FROM nightjar_pch_${set})
    # A precompiled header only serves targets that are compiled alike.
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE OFF)
    target_compile_options(${target} PRIVATE -fPIC)
endfunction()

# Makes the sources of the current folder, and of those below it, the static library nightjar_<name>.
#
# Its headers are seen only through a link in the target's own include folder. So a file that includes a folder
# that its target does not name under USES fails to compile.
function(nightjar_library name)
    cmake_parse_arguments(ARG "MOC" "HEADERS" "USES;PRIVATE" ${ARGN})
    set(target nightjar_${name})
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
    add_library(${target} STATIC ${sources})
    set_target_properties(${target} PROPERTIES AUTOMOC ${ARG_MOC} LINKER_LANGUAGE CXX)
    target_link_libraries(${target} PUBLIC ${ARG_USES} PRIVATE ${ARG_PRIVATE})
    nightjar_expose_folder(${target} PUBLIC)
    nightjar_share_headers(${target} ${ARG_HEADERS})
endfunction()

# Lets `target` include the current folder's headers by their path from the repository's root.
function(nightjar_expose_folder target scope)
    file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
    set(root ${PROJECT_BINARY_DIR}/include/${target})
    cmake_path(GET folder PARENT_PATH parent)
    file(MAKE_DIRECTORY ${root}/${parent})
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${root}/${folder} SYMBOLIC)
    target_include_directories(${target} ${scope} ${root})
endfunction()

# Compiles the files of resources/<folder> into `target`, as :/<folder>/...
function(nightjar_embed target folder)
    file(GLOB_RECURSE files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/${folder}/*)
    qt_add_resources(${target} ${folder} PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${files})
endfunction()
