\name{fit_error}
\alias{fit_error}
\alias{fold_ids}
\title{Assess Predictions}
\description{Error measures, and fold numbers for cross-validation.}
\examples{
fit_error(c(3, 5, 8), c(2.5, 5.5, 7))
fit_error(c(3, 5, 8), c(2.5, 5.5, 7), metric = "mae")
fold_ids(10, k = 3)
}
