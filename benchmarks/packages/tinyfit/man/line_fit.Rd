\name{line_fit}
\alias{line_fit}
\alias{goodness}
\alias{predict.line_fit}
\alias{goodness.line_fit}
\title{Fit a Straight Line}
\description{A least-squares line, its predictions and its error.}
\examples{
fit <- line_fit(c(1, 2, 3, 4, 5), c(2.1, 3.9, 6.2, 7.8, 10.1))
predict(fit, c(2.5, 6))
goodness(fit)
}
