\name{number_repeats}
\alias{number_repeats}
\alias{lump_labels}
\alias{count_matches}
\title{Repeated Labels}
\description{Number repeated labels, lump rare ones, or count a fixed piece of text.}
\examples{
pets <- c("cat", "dog", "cat", "fish", "dog", "cat", "bird")
number_repeats(pets)
lump_labels(pets, n = 2)
count_matches(c("banana", "mango", "kiwi"), "an")
}
