nightjar_library(ui MOC HEADERS widgets USES nightjar_service Qt6::Widgets Qt6::Charts Qt6::Svg)
