\name{drop_missing}
\alias{drop_missing}
\alias{fill_gaps}
\title{Missing Values}
\description{Drop incomplete rows, or carry values into the gaps of a column.}
\examples{
weather <- data.frame(day = c(1, 2, 3, 4, 5), temp = c(18.5, NA, 21, NA, 19.5))
drop_missing(weather)
fill_gaps(weather, "temp")
}
