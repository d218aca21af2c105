\name{ordinal}
\alias{ordinal}
\alias{join_words}
\title{Phrases}
\description{Write ordinal numbers and lists of words.}
\examples{
ordinal(c(1, 2, 3, 10, 22))
join_words(c("red", "green", "blue"))
join_words(c("tea", "coffee"), last = "or")
}
