find_package(tomlplusplus REQUIRED)
nightjar_tests(USES nightjar_hosts nightjar_store Qt6::Sql tomlplusplus::tomlplusplus)
