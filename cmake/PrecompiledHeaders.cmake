# Qt's and the standard library's headers cost seconds a file, so targets share them precompiled.
# Each set is a target whose only product is the header: nightjar_pch_std, _core and _widgets.
set(NIGHTJAR_STD_HEADERS
    <algorithm> <array> <chrono> <filesystem> <functional> <map> <memory> <optional> <set> <span> <string>
    <string_view> <unordered_map> <unordered_set> <variant> <vector> <fmt/format.h> <tl/expected.hpp>)
set(NIGHTJAR_CORE_HEADERS <QDateTime> <QDir> <QFile> <QFuture> <QObject> <QString> <QTimer> <QVariant>)
set(NIGHTJAR_WIDGETS_HEADERS <QApplication> <QBoxLayout> <QLabel> <QPainter> <QPushButton> <QWidget>)

function(nightjar_header_set name)
    cmake_parse_arguments(ARG "" "" "HEADERS;USES" ${ARGN})
    set(source ${PROJECT_BINARY_DIR}/pch/${name}.cpp)
    file(CONFIGURE OUTPUT ${source} CONTENT "")
    add_library(nightjar_pch_${name} OBJECT ${source})
    target_link_libraries(nightjar_pch_${name} PRIVATE fmt::fmt ${ARG_USES})
    target_precompile_headers(nightjar_pch_${name} PRIVATE ${ARG_HEADERS})
    set_target_properties(nightjar_pch_${name} PROPERTIES EXCLUDE_FROM_ALL ON UNITY_BUILD OFF)
endfunction()

nightjar_header_set(std HEADERS ${NIGHTJAR_STD_HEADERS})
nightjar_header_set(core HEADERS ${NIGHTJAR_STD_HEADERS} ${NIGHTJAR_CORE_HEADERS} USES Qt6::Core)
if(NIGHTJAR_DESKTOP)
    nightjar_header_set(widgets USES Qt6::Widgets
        HEADERS ${NIGHTJAR_STD_HEADERS} ${NIGHTJAR_CORE_HEADERS} ${NIGHTJAR_WIDGETS_HEADERS})
endif()
