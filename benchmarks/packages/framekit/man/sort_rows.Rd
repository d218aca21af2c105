\name{sort_rows}
\alias{sort_rows}
\alias{top_rows}
\alias{which_repeated}
\title{Order and Find Rows}
\description{Sort by a column, keep its largest values, or find its repeats.}
\examples{
sales <- data.frame(
  region = c("north", "south", "north", "east", "south", "east"),
  units = c(12, 7, 15, 9, 4, 11)
)
sort_rows(sales, "units")
top_rows(sales, "units", n = 2)
which_repeated(sales, "region")
}
