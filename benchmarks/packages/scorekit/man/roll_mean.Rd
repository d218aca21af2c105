\name{roll_mean}
\alias{roll_mean}
\alias{longest_streak}
\title{Summaries Along a Series}
\description{Moving averages, and the longest run above a threshold.}
\examples{
change <- c(1.2, -0.4, 0.8, 2.1, 0.3, -1.5, 0.6)
roll_mean(change)
longest_streak(change)
}
