gibbsnorm <- function(y, iters, burn, prior_sd) {
  n <- length(y)
  mu <- median(y)
  s2 <- var(y)
  chain <- matrix(0, iters, 2)
  for (t in 1:iters) {
    v <- 1 / (n / s2 + 1 / prior_sd^2)
    m <- v * sum(y) / s2
    mu <- rnorm(1, m, sqrt(v))
    ss <- sum((y - mu)^2)
    s2 <- (ss + 1) / sum(rnorm(n + 2)^2)
    chain[t, ] <- c(mu, sqrt(s2))
  }
  kept <- chain[(burn + 1):iters, ]
  list(means = colMeans(kept), upper = unname(quantile(kept[, 1], 0.9)))
}
