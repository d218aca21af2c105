check_numeric <- function(x) {
  if (!is.numeric(x) || any(is.infinite(x))) stop("finite numbers are required")
}

check_count <- function(n) stopifnot(length(n) == 1, n >= 1, n == round(n))

complete_pairs <- function(x, y, at_least) {
  check_numeric(x)
  check_numeric(y)
  if (length(x) != length(y)) stop("the two vectors differ in length")
  ok <- !is.na(x) & !is.na(y)
  if (sum(ok) < at_least) stop("too few complete pairs")
  list(x = x[ok], y = y[ok])
}

fit_error <- function(actual, predicted, metric = c("rmse", "mae", "mape")) {
  metric <- match.arg(metric)
  d <- complete_pairs(actual, predicted, 1)
  if (metric == "mape" && any(d$x == 0)) stop("MAPE is undefined where 'actual' is zero")
  e <- d$x - d$y
  switch(metric, rmse = sqrt(mean(e^2)), mae = mean(abs(e)), mape = 100 * mean(abs(e / d$x)))
}

fold_ids <- function(n, k = 5, blocks = FALSE) {
  check_count(n)
  check_count(k)
  if (k > n) stop("more folds than observations")
  ids <- rep_len(seq_len(k), n)
  if (blocks) sort(ids) else ids
}

goodness <- function(object, ...) UseMethod("goodness")
