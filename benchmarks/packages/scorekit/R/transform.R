rescale_range <- function(x, lower = 0, upper = 1) {
  check_numeric(x)
  stopifnot(lower < upper)
  seen <- observed(x)
  if (length(seen) == 0) return(x)
  span <- max(seen) - min(seen)
  if (span == 0) return(ifelse(is.na(x), NA_real_, (lower + upper) / 2))
  lower + (x - min(seen)) / span * (upper - lower)
}

z_score <- function(x, robust = FALSE) {
  check_numeric(x)
  seen <- observed(x)
  if (length(seen) < 2) stop("need at least two observed values")
  centre <- if (robust) median(seen) else mean(seen)
  spread <- if (robust) mad(seen) else sd(seen)
  if (spread == 0) stop("'x' has no spread")
  (x - centre) / spread
}

winsorize <- function(x, prob = 0.05, side = c("both", "lower", "upper")) {
  side <- match.arg(side)
  check_numeric(x)
  stopifnot(prob >= 0, prob < 0.5)
  limits <- quantile(x, c(prob, 1 - prob), na.rm = TRUE, names = FALSE)
  if (side != "upper") x <- pmax(x, limits[1])
  if (side != "lower") x <- pmin(x, limits[2])
  x
}

roll_mean <- function(x, k = 3, align = c("right", "center", "left"), na.rm = FALSE) {
  align <- match.arg(align)
  check_numeric(x)
  stopifnot(k >= 1, k == round(k))
  before <- switch(align, right = k - 1, center = (k - 1) %/% 2, left = 0)
  out <- rep(NA_real_, length(x))
  for (i in seq_along(x)) {
    from <- i - before
    to <- from + k - 1
    if (from >= 1 && to <= length(x)) out[i] <- mean(x[from:to], na.rm = na.rm)
  }
  out
}
