\name{tally}
\alias{pass.rate}
\alias{standardiser}
\title{Small Summaries of Scores}
\description{The share of scores that pass, and scores in standard units.}
\examples{
scores <- c(41, 67.5, 58, 90, 33)
pass.rate(scores)
predict(standardiser(scores), c(50, 75))
}
