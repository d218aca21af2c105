# The whole post as one script. This is ours, and not the post's listing. Read it beside post.py.
library(ggplot2)

# The data, and the line that lm finds.
set.seed(1)
N <- 50
inputs <- runif(N, 0, 10)
noise <- rnorm(N, 0, 3)
points <- data.frame(V1 = inputs, V2 = 10 + 2 * inputs + noise)
A <- cbind(1, points$V1)
b <- points$V2
control <- unname(coef(lm(V2 ~ V1, points)))

figure1 <- ggplot(points, aes(V1, V2)) +
  geom_point() +
  geom_smooth(method = "lm", se = FALSE, colour = "red")
print(figure1)

# The descent.
grad.desc <- function(eps, delta, x) {
  rows <- list()
  gradient <- drop(t(A) %*% A %*% x - t(A) %*% b)
  while (sqrt(sum(gradient^2)) > delta) {
    new <- x - eps * gradient
    rows[[length(rows) + 1]] <- c(x, new)
    x <- new
    gradient <- drop(t(A) %*% A %*% x - t(A) %*% b)
  }
  steps <- setNames(as.data.frame(do.call(rbind, rows)), c("x.old", "y.old", "x.new", "y.new"))
  steps$epoch <- seq_len(nrow(steps))
  steps$even.odd <- ifelse(steps$epoch %% 2 == 0, "EVEN", "ODD")
  steps
}
trace <- grad.desc(0.001, 0.1, c(8, 0.5))
small.trace <- grad.desc(0.0006, 0.1, c(8, 0.5))

# The loss on a grid.
intercepts <- (78:105) / 10
slopes <- (-5:48) / 10
surface <- expand.grid(intercept = intercepts, slope = slopes)
surface$loss <- colSums((A %*% t(surface) - b)^2)
heights <- seq(2000, 14000, by = 2000)

path.on.surface <- function(steps) {
  ggplot(surface, aes(intercept, slope)) +
    geom_raster(aes(fill = loss), interpolate = TRUE) +
    geom_contour(aes(z = loss), breaks = heights, colour = "white") +
    annotate("point", x = control[1], y = control[2], shape = 4, colour = "white") +
    geom_segment(aes(x.old, y.old, xend = x.new, yend = y.new, colour = even.odd), steps) +
    annotate("label", x = 8.1, y = 0.2, label = "initial guess") +
    annotate("label", x = 10.15, y = 1.7, label = "optimal solution") +
    scale_fill_viridis_c() +
    scale_colour_manual(values = c(EVEN = "orange", ODD = "yellow"))
}
figure2 <- path.on.surface(trace)
print(figure2)

figure3 <- ggplot(points, aes(V1, V2)) +
  geom_point() +
  geom_abline(aes(intercept = x.old, slope = y.old, colour = epoch, alpha = 1 / epoch), trace) +
  scale_colour_viridis_c(option = "inferno") +
  guides(alpha = "none")
print(figure3)

figure4 <- path.on.surface(small.trace)
print(figure4)
