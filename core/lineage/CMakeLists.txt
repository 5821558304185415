nightjar_library(lineage HEADERS std USES nightjar_model)
