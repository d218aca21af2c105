golden <- function(x, lower, upper, tol) {
  profile <- function(lambda) {
    z <- (x^lambda - 1) / lambda
    s2 <- mean((z - mean(z))^2)
    length(x) / 2 * log(s2) - (lambda - 1) * sum(log(x))
  }
  ratio <- (sqrt(5) - 1) / 2
  a <- lower
  b <- upper
  for (iter in 1:100) {
    left <- b - ratio * (b - a)
    right <- a + ratio * (b - a)
    if (profile(left) < profile(right)) {
      b <- right
    } else {
      a <- left
    }
    if (b - a < tol) break
  }
  best <- (a + b) / 2
  list(lambda = best, value = profile(best), iterations = iter)
}
