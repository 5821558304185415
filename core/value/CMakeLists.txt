nightjar_library(value HEADERS core USES nightjar_project)
