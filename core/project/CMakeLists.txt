nightjar_library(project HEADERS core USES nightjar_lineage Qt6::Core PRIVATE Qt6::Concurrent Qt6::Sql)
