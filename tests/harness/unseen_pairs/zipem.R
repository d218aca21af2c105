zipem <- function(y, maxit, tol) {
  p <- mean(y == 0) / 2
  mu <- mean(y[y > 0])
  path <- numeric(0)
  for (it in seq_len(maxit)) {
    z <- numeric(length(y))
    for (i in seq_along(y)) {
      if (y[i] == 0) z[i] <- p / (p + (1 - p) * exp(-mu))
    }
    p <- mean(z)
    mu <- sum((1 - z) * y) / sum(1 - z)
    ll <- sum(log(p * (y == 0) + (1 - p) * dpois(y, mu)))
    path <- c(path, ll)
    if (it > 1 && abs(ll - path[it - 1]) < tol) break
  }
  list(p = p, mu = mu, path = path, aic = 4 - 2 * ll)
}
