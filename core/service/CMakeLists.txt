nightjar_library(service MOC HEADERS core USES nightjar_control Qt6::Concurrent nlohmann_json::nlohmann_json)
nightjar_embed(nightjar_service demo)
