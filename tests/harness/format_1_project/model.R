source("helper.R")
spread <- function(x) root(var(x))
