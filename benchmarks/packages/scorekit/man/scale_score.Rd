\name{scale_score}
\alias{scale_score}
\title{Score a Questionnaire}
\description{The prorated sum or the mean of the items, unless too many are missing.}
\examples{
scale_score(c(3, 4, 2, 5, 4))
scale_score(c(3, NA, 2, 5, 4), type = "mean")
}
