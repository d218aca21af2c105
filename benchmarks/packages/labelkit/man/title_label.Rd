\name{title_label}
\alias{title_label}
\alias{make_slug}
\title{Titles and Slugs}
\description{Put text in title case, or make it fit for a file name.}
\examples{
title_label(c("cost of living", "annual report"))
make_slug(c("Annual Report 2020", "Hello, World!"))
}
