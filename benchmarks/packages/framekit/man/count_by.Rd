\name{count_by}
\alias{count_by}
\alias{summarise_by}
\alias{add_share}
\title{Summaries by Group}
\description{Counts, statistics and shares of the total within groups.}
\examples{
sales <- data.frame(
  region = c("north", "south", "north", "east", "south", "east"),
  units = c(12, 7, 15, 9, 4, 11)
)
count_by(sales, "region")
summarise_by(sales, "units", by = "region")
add_share(sales, "units", by = "region")
}
