pkg_check_modules(LIBSSH REQUIRED IMPORTED_TARGET libssh)
nightjar_library(hosts HEADERS core USES nightjar_model Qt6::Core Threads::Threads
    PRIVATE Qt6::Network PkgConfig::LIBSSH nlohmann_json::nlohmann_json)
nightjar_embed(nightjar_hosts host)
