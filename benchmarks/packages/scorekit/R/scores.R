stat_mode <- function(x, ties = c("first", "smallest", "all"), na.rm = FALSE) {
  ties <- match.arg(ties)
  check_numeric(x)
  if (na.rm) x <- observed(x)
  if (length(x) == 0 || anyNA(x)) return(NA_real_)
  values <- unique(x)
  counts <- tabulate(match(x, values))
  modes <- values[counts == max(counts)]
  switch(ties, first = modes[1], smallest = min(modes), all = sort(modes))
}

percentile_rank <- function(x, ties = c("mean", "strict", "weak")) {
  ties <- match.arg(ties)
  check_numeric(x)
  seen <- observed(x)
  weight <- switch(ties, mean = 0.5, strict = 0, weak = 1)
  vapply(x, function(value) {
    if (is.na(value)) return(NA_real_)
    round(100 * (sum(seen < value) + weight * sum(seen == value)) / length(seen))
  }, numeric(1))
}

which_outliers <- function(x, coef = 1.5) {
  check_numeric(x)
  if (coef < 0) stop("'coef' must not be negative")
  if (length(observed(x)) < 4) return(integer(0))
  hinges <- fivenum(x)[c(2, 4)]
  reach <- coef * diff(hinges)
  which(x < hinges[1] - reach | x > hinges[2] + reach)
}

scale_score <- function(items, type = c("sum", "mean"), max_missing = 0.25) {
  type <- match.arg(type)
  check_numeric(items)
  stopifnot(length(items) > 0, max_missing >= 0, max_missing < 1)
  if (sum(is.na(items)) / length(items) > max_missing) return(NA_real_)
  average <- mean(items, na.rm = TRUE)
  if (type == "sum") average * length(items) else average
}

longest_streak <- function(x, threshold = 0, inclusive = FALSE) {
  check_numeric(x)
  hit <- if (inclusive) x >= threshold else x > threshold
  runs <- rle(hit & !is.na(hit))
  if (!any(runs$values)) return(list(length = 0L, start = NA_integer_))
  best <- which.max(runs$lengths * runs$values)
  size <- runs$lengths[best]
  list(length = size, start = cumsum(runs$lengths)[best] - size + 1L)
}
