add_executable(nightjar-desktop main.cpp)
target_link_libraries(nightjar-desktop PRIVATE nightjar_ui)
target_compile_definitions(nightjar-desktop PRIVATE NIGHTJAR_VERSION="${PROJECT_VERSION}")
