# Random nested values of every kind that crosses between R and Python.

one.of <- function(...) ...elt(sample.int(...length(), 1))
some <- function(pool, n) pool[sample.int(length(pool), n, replace = TRUE)]
words <- function(n) some(c("a", "b.c", "", "NA", "naïve", "日本", "say \"hi\"\n", NA), n)
doubles <- function(n) some(c(rnorm(3), 0, 1e308, 5e-324, Inf, -Inf, NA, NaN), n)

atomic <- function(n) {
  one.of(
    some(c(TRUE, FALSE, NA), n),
    some(c(-.Machine$integer.max, 0L, 7L, NA), n),
    doubles(n),
    complex(real = doubles(n), imaginary = doubles(n)),
    words(n),
    as.raw(some(0:255, n))
  )
}

column <- function(n) {
  one.of(
    atomic(n), atomic(n), atomic(n),
    factor(words(n), ordered = one.of(TRUE, FALSE)),
    .Date(some(one.of(c(-1e5, 0, 18700, NA), c(1L, NA), doubles(3)), n)),
    .POSIXct(some(one.of(c(runif(2, 0, 2e9), -1, NA), doubles(3)), n), one.of(NULL, "", "UTC", "Asia/Tokyo")),
    .difftime(some(c(1.5, -2, runif(1), NA), n), one.of("secs", "mins", "days"))
  )
}

named <- function(x) if (runif(1) < 0.4) `names<-`(x, words(length(x))) else x

grid <- function() {
  shape <- some(0:3, one.of(1, 2, 2, 2, 3))
  labels <- lapply(shape, function(n) one.of(NULL, words(n)))
  array(atomic(prod(shape) + 1), shape, one.of(NULL, labels, `names<-`(labels, some(c("", "rows"), length(shape)))))
}

table.of <- function(n, depth) {
  columns <- lapply(seq_len(one.of(0, 1, 4)), function(j) {
    one.of(column(n), column(n), column(n), lapply(seq_len(n), function(i) random.value(depth - 1)))
  })
  structure(
    columns,
    names = one.of(letters[seq_along(columns)], words(length(columns))),
    row.names = one.of(seq_len(n), sample.int(9, n), LETTERS[seq_len(n)]),
    class = one.of("data.frame", c("tbl_df", "tbl", "data.frame"))
  )
}

random.value <- function(depth) {
  n <- one.of(0, 1, 2, 5)
  if (depth <= 0) return(column(n))
  parts <- function() lapply(seq_len(n), function(i) random.value(depth - 1))
  one.of(
    if (n == 0) NULL else column(n), named(column(n)), named(column(n)), grid(), table.of(n, depth),
    named(parts()), `names<-`(parts(), letters[seq_len(n)]),
    structure(one.of(atomic(n), parts()), note = column(n), class = one.of(NULL, "thing"))
  )
}
