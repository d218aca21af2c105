check_numeric <- function(x) {
  if (!is.numeric(x)) stop("a numeric vector is required")
  if (any(is.infinite(x))) stop("infinite values are not allowed")
}

observed <- function(x) x[!is.na(x)]
