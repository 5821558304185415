nightjar_library(store HEADERS core USES nightjar_value Qt6::Sql PRIVATE nlohmann_json::nlohmann_json)
nightjar_embed(nightjar_store migrations)
