# A lean ggplot2 script for the post's four figures and its trace: Rscript figures.R FOLDER
library(ggplot2)
here <- dirname(sub("--file=", "", grep("--file=", commandArgs(), value = TRUE)))
source(file.path(here, "../r_reference/post.R"))
source(file.path(here, "peers.R"))
setwd(commandArgs(TRUE))

set.seed(1)
points <- as.data.frame(generate.data(50, 2, 10, 0, 3))
A <- cbind(1, points$V1)
best <- lm.fit(A, points$V2)$coefficients
traces <- lapply(c(0.001, 0.0006), function(eps) descent.tuned(A, points$V2, eps, 0.1, c(8, 0.5)))
grid <- expand.grid(x = seq(7.8, 10.5, 0.1), y = seq(-0.5, 4.8, 0.1))
grid$error.vector <- colSums((A %*% t(grid) - points$V2)^2)

scatter <- ggplot(points, aes(V1, V2)) + geom_point()
surface <- function(trace) {
  ggplot(grid, aes(x, y)) +
    geom_raster(aes(fill = error.vector), interpolate = TRUE) +
    geom_contour(aes(z = error.vector), breaks = 2000 * 1:7, colour = "white") +
    geom_segment(aes(x.old, y.old, xend = x.new, yend = y.new, colour = even.odd), trace) +
    annotate("point", best[1], best[2], shape = 4, colour = "white") +
    annotate("label", c(8, 10.15), c(0.3, 1.7), label = c("initial guess", "optimal solution")) +
    scale_fill_viridis_c() +
    scale_colour_manual(values = c("orange", "yellow"))
}
plots <- list(
  scatter + geom_line(aes(y = best[1] + best[2] * V1), colour = "red", linewidth = 1),
  surface(traces[[1]]),
  scatter + geom_abline(aes(intercept = x.old, slope = y.old, colour = epoch, alpha = 1 / epoch), traces[[1]]) +
    scale_colour_viridis_c(option = "inferno") + guides(alpha = "none"),
  surface(traces[[2]])
)
for (n in 1:4) ggsave(sprintf("figure%d.png", n), plots[[n]], width = 6.5, height = 3.66, dpi = 200)
write.csv(traces[[1]], "trace.csv", row.names = FALSE)
