find_package(Qt6Keychain REQUIRED)

nightjar_library(ui MOC HEADERS widgets USES nightjar_service Qt6::Widgets Qt6::Charts Qt6::Svg Qt6::DBus
    PRIVATE qt6keychain)
qt_add_resources(nightjar_ui style_sheet PREFIX /style BASE kit FILES kit/widgets.qss)

# The icons come from the system's package and are compiled in, so the installed program does not need it.
find_path(NIGHTJAR_ICONS moon-stars-fill.svg PATH_SUFFIXES share/bootstrap-icons/svg
    DOC "The folder of Bootstrap Icons' SVG files" REQUIRED)
file(GLOB icons ${NIGHTJAR_ICONS}/*.svg)
qt_add_resources(nightjar_ui icons PREFIX /icons BASE ${NIGHTJAR_ICONS} FILES ${icons})
