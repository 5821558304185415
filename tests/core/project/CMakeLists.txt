find_package(tomlplusplus REQUIRED)
nightjar_tests(USES nightjar_store Qt6::Sql tomlplusplus::tomlplusplus)
