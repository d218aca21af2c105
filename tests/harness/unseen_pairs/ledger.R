ledger <- function(shop, units, price, minimum) {
  d <- data.frame(shop = shop, units = units, price = price)
  d$price[is.na(d$price)] <- median(d$price, na.rm = TRUE)
  d <- d[d$units >= minimum, ]
  d$revenue <- d$units * d$price
  shops <- sort(unique(d$shop))
  total <- numeric(length(shops))
  sold <- numeric(length(shops))
  for (k in seq_along(shops)) {
    rows <- d$shop == shops[k]
    total[k] <- sum(d$revenue[rows])
    sold[k] <- sum(d$units[rows])
  }
  o <- order(-total)
  share <- cumsum(total[o]) / sum(total)
  list(shop = shops[o], unit_price = (total / sold)[o], share = share)
}
