\name{smooth_fit}
\alias{smooth_fit}
\alias{predict.smooth_fit}
\alias{goodness.smooth_fit}
\title{Exponential Smoothing}
\description{Smooth a series and forecast its level.}
\examples{
fit <- smooth_fit(c(20, 22, 21, 25, 24, 27), alpha = 0.5)
predict(fit, h = 3)
goodness(fit)
}
