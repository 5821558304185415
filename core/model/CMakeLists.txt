nightjar_library(model HEADERS std USES fmt::fmt tl::expected)
