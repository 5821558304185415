find_package(tomlplusplus REQUIRED)
nightjar_tests(USES nightjar_lineage tomlplusplus::tomlplusplus)
