\name{truncate_label}
\alias{truncate_label}
\alias{pad_label}
\title{Fit Labels to a Width}
\description{Shorten long labels or pad short ones.}
\examples{
truncate_label(c("Income", "Highest level of education"), width = 12)
pad_label(c("7", "42", "365"), 5, fill = "0")
}
