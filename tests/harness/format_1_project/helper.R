root <- sqrt
