nightjar_library(control HEADERS core USES nightjar_hosts nightjar_plan nightjar_store PRIVATE Qt6::Network)
