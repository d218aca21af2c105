hampel <- function(x, half, cutoff, alpha) {
  n <- length(x)
  clean <- x
  flagged <- c()
  for (i in 1:n) {
    w <- x[max(1, i - half):min(n, i + half)]
    m <- median(w)
    s <- mad(w)
    if (abs(x[i] - m) > cutoff * s) {
      clean[i] <- m
      flagged <- c(flagged, i)
    }
  }
  smooth <- clean
  for (i in 2:n) {
    smooth[i] <- alpha * clean[i] + (1 - alpha) * smooth[i - 1]
  }
  list(smooth = smooth, flagged = flagged, rmse = sqrt(mean((x - smooth)^2)))
}
