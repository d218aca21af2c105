\name{stat_mode}
\alias{stat_mode}
\alias{percentile_rank}
\alias{which_outliers}
\title{Describe a Sample}
\description{The commonest value, percentile ranks, and the positions beyond Tukey's fences.}
\examples{
stat_mode(c(2, 4, 4, 5, 7))
percentile_rank(c(55, 80, 62, 91, 74))
which_outliers(c(10, 12, 11, 14, 13, 40, 12))
}
