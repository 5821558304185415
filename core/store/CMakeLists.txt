pkg_check_modules(libpq REQUIRED IMPORTED_TARGET GLOBAL libpq)

nightjar_library(store HEADERS core USES nightjar_value Qt6::Sql PRIVATE nlohmann_json::nlohmann_json PkgConfig::libpq)
nightjar_embed(nightjar_store migrations)
nightjar_embed(nightjar_store postgres)
