library(absent)
half <- function(x) x / 2
