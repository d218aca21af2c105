line_fit <- function(x, y, intercept = TRUE) {
  d <- complete_pairs(x, y, 2)
  x0 <- if (intercept) mean(d$x) else 0
  y0 <- if (intercept) mean(d$y) else 0
  if (all(d$x == x0)) stop("'x' does not determine a slope")
  slope <- sum((d$x - x0) * (d$y - y0)) / sum((d$x - x0)^2)
  structure(list(offset = y0 - slope * x0, slope = slope, x = d$x, y = d$y), class = "line_fit")
}

predict.line_fit <- function(object, x = NULL, clamp = FALSE, ...) {
  if (is.null(x)) x <- object$x
  check_numeric(x)
  if (clamp) x <- pmin(pmax(x, min(object$x)), max(object$x))
  object$offset + object$slope * x
}

goodness.line_fit <- function(object, metric = "rmse", ...) {
  fit_error(object$y, predict(object), metric)
}

knn_fit <- function(x, y, k = 3) {
  check_count(k)
  d <- complete_pairs(x, y, k)
  structure(list(x = d$x, y = d$y, k = k), class = "knn_fit")
}

predict.knn_fit <- function(object, x, weighted = FALSE, ...) {
  check_numeric(x)
  vapply(x, function(at) {
    if (is.na(at)) return(NA_real_)
    distance <- abs(object$x - at)
    near <- order(distance)[seq_len(object$k)]
    if (!weighted) return(mean(object$y[near]))
    if (any(distance == 0)) return(mean(object$y[distance == 0]))
    weighted.mean(object$y[near], 1 / distance[near])
  }, numeric(1))
}

step_fit <- function(x, y, at = NULL, stat = c("mean", "median")) {
  stat <- match.arg(stat)
  d <- complete_pairs(x, y, 2)
  if (is.null(at)) at <- median(d$x)
  left <- d$x <= at
  if (all(left) || !any(left)) stop("the step leaves one side empty")
  f <- if (stat == "mean") mean else median
  structure(
    list(at = at, left = f(d$y[left]), right = f(d$y[!left]), sizes = c(sum(left), sum(!left))),
    class = "step_fit"
  )
}

predict.step_fit <- function(object, x, ...) {
  check_numeric(x)
  c(object$left, object$right)[1 + (x > object$at)]
}

smooth_fit <- function(y, alpha = 0.3, start = c("first", "mean")) {
  start <- match.arg(start)
  check_numeric(y)
  stopifnot(alpha > 0, alpha <= 1)
  seen <- y[!is.na(y)]
  if (length(seen) == 0) stop("'y' has no observed values")
  level <- if (start == "first") seen[1] else mean(seen)
  fitted <- numeric(length(y))
  for (i in seq_along(y)) {
    fitted[i] <- level
    if (!is.na(y[i])) level <- alpha * y[i] + (1 - alpha) * level
  }
  structure(list(y = y, fitted = fitted, level = level), class = "smooth_fit")
}

predict.smooth_fit <- function(object, h = 1, ...) {
  check_count(h)
  rep(object$level, h)
}

goodness.smooth_fit <- function(object, metric = "rmse", ...) {
  # The first fitted value is the starting level, not a forecast.
  fit_error(object$y[-1], object$fitted[-1], metric)
}
