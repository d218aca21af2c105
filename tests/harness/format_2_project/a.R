library(ggplot2)
d <- data.frame(x = c(1.5, 2, 9), y = c(3, 1, 4))
best <- which.max(d$x)
top <- d$x[best]
spread <- sd(d$x)
print(mean(d$y))
write.csv(d, "d.csv", row.names = FALSE)
p <- ggplot(d, aes(x, y)) + geom_point()
