\name{rescale_range}
\alias{rescale_range}
\alias{z_score}
\alias{winsorize}
\title{Rescale Scores}
\description{Map scores to a range, standardize them, or pull in their tails.}
\examples{
marks <- c(52, 67, 71, 48, 90, 63)
rescale_range(marks)
rescale_range(marks, upper = 100)
z_score(marks)
winsorize(marks, prob = 0.1)
}
