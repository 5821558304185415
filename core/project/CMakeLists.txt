find_package(tomlplusplus REQUIRED)
find_package(yaml-cpp REQUIRED)
pkg_check_modules(libgit2 REQUIRED IMPORTED_TARGET GLOBAL libgit2)
find_library(NIGHTJAR_LIBCSV csv REQUIRED)
nightjar_library(project HEADERS core USES nightjar_lineage Qt6::Core
    PRIVATE Qt6::Concurrent Qt6::Sql nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus yaml-cpp
            PkgConfig::libgit2 ${NIGHTJAR_LIBCSV})
