# Note the marks that base graphics draw, in the form that comparison/plots/panels.py sets out.

panel.number <- NULL # of the output that is being drawn

DECORATING <- c("legend", "bxp", "boxplot.default", "grid", "axis", "box", "rug")

start.panel <- function() {
  panel.number <<- add.output("drawn", "plot", list(marks = list()), present.line(), system = "base")
  for (note in waiting) note()
  waiting <<- list()
}

waiting <- list()

note.ahead <- function(is.added, name, argument) {
  force(argument)
  note <- function() get(name)(argument)
  if (isTRUE(is.added)) note() else waiting <<- c(waiting, note)
}

add.marks <- function(kind, ..., further = list()) {
  callers <- vapply(sys.calls(), head.of, "")
  if (is.null(panel.number) || (kind != "boxes" && any(DECORATING %in% callers))) return()
  panel <- outputs[[panel.number]]$value
  columns <- lapply(list(...), as.double)
  longest <- if (all(lengths(columns) > 0L)) max(0L, lengths(columns)) else 0L
  panel$marks <- c(panel$marks, list(c(kind = kind, lapply(columns, rep_len, longest), further)))
  panel$logs <- as.list(c("x", "y")[c(graphics::par("xlog"), graphics::par("ylog"))])
  ends <- graphics::par("usr")
  panel$x_range <- if (graphics::par("xlog")) 10^ends[1:2] else ends[1:2]
  panel$y_range <- if (graphics::par("ylog")) 10^ends[3:4] else ends[3:4]
  outputs[[panel.number]]$value <<- panel
}

# Each colour under one name, whatever its opacity.
colour.names <- function(colours) {
  if (length(colours) == 0L) colours <- "black"
  if (is.factor(colours)) colours <- as.integer(colours)
  grDevices::rgb(t(grDevices::col2rgb(colours)), maxColorValue = 255)
}

note.legend <- function(names, colours) {
  if (is.null(panel.number) || !is.atomic(names) || length(names) != length(colours)) return()
  outputs[[panel.number]]$value$legend <<- stats::setNames(as.list(colour.names(colours)), make.unique(as.character(names)))
}

note.text <- function(x, y, labels) {
  if (is.null(y) || !is.atomic(labels)) return()
  add.marks("text", x = x, y = y, further = list(label = as.character(labels)))
}

note.xy <- function(xy, type, colours) {
  colours <- colour.names(colours)
  if (is.null(type)) type <- "p"
  if (type %in% c("p", "b", "o")) add.marks("points", x = xy$x, y = xy$y, further = list(colour = colours))
  if (type %in% c("l", "b", "o", "c")) add.marks("line", x = xy$x, y = xy$y, further = list(colour = colours[1L]))
  if (type == "h") note.segments(xy$x, 0, xy$x, xy$y)
  if (type %in% c("s", "S")) {
    twice <- rep(seq_along(xy$x), each = 2L)
    ahead <- twice[-1L]
    behind <- twice[-length(twice)]
    if (type == "s") add.marks("line", x = xy$x[ahead], y = xy$y[behind])
    if (type == "S") add.marks("line", x = xy$x[behind], y = xy$y[ahead])
  }
}

note.segments <- function(x0, y0, x1, y1) {
  ends <- cbind(x0, y0, x1, y1)
  add.marks("line", x = rbind(ends[, 1L], ends[, 3L], NA), y = rbind(ends[, 2L], ends[, 4L], NA))
}

note.rules <- function(a, b, h, v, reg, coef) {
  if (is.list(a)) reg <- a
  if (!is.null(reg)) coef <- stats::coef(reg)
  if (!is.null(reg) && length(coef) == 1L) coef <- c(0, coef)
  if (is.null(coef)) coef <- c(a, b)
  if (length(coef) > 1L) add.marks("rules", intercept = coef[1L], slope = coef[2L])
  if (!is.null(h)) add.marks("rules", intercept = h, slope = 0)
  if (!is.null(v)) add.marks("rules", intercept = v, slope = Inf)
}

note.polygon <- function(x, y) {
  xy <- grDevices::xy.coords(x, y)
  add.marks("area", x = xy$x, y = xy$y)
}

note.bars <- function(xmin, xmax, ymin, ymax) add.marks("bars", xmin = xmin, xmax = xmax, ymin = ymin, ymax = ymax)

note.boxes <- function(z) {
  five <- z$stats
  add.marks("boxes", at = seq_len(ncol(five)), low = five[1L, ], lower = five[2L, ], middle = five[3L, ], upper = five[4L, ], high = five[5L, ])
}

note.other <- function(what) {
  if (!is.null(panel.number)) outputs[[panel.number]]$problem <<- sprintf("it is drawn by %s", what)
}

note.levels <- function(side, at, labels) {
  if (is.null(panel.number) || is.null(at) || is.logical(labels) || length(labels) != length(at)) return()
  name <- if (side %% 2L == 1L) "x_levels" else "y_levels"
  levels <- stats::setNames(as.list(as.double(at)), make.unique(as.character(labels)))
  if (any(c("barplot.default", "boxplot.default", "bxp") %in% vapply(sys.calls(), head.of, ""))) outputs[[panel.number]]$value[[name]] <<- levels
}

note.title <- function(main, xlab, ylab) {
  if (!is.null(panel.number) && is.character(xlab)) outputs[[panel.number]]$value$x_title <<- xlab[1L]
  if (!is.null(panel.number) && is.character(ylab)) outputs[[panel.number]]$value$y_title <<- ylab[1L]
  if (is.character(main)) add.output("said", "title", text = main[1L], line = present.line(), is_own = FALSE, is_title = TRUE)
}

record.base.plots <- function() {
  setHook("plot.new", start.panel)
  setHook("persp", function() note.other("persp()"))
  notes <- alist(
    plot.xy = note.xy(xy, type, col),
    legend = note.legend(if (missing(legend)) y else legend, if (!missing(col)) col),
    text.default = note.text(x, y, labels),
    segments = note.segments(x0, y0, x1, y1),
    arrows = note.segments(x0, y0, x1, y1),
    abline = note.rules(a, b, h, v, reg, coef),
    polygon = note.polygon(x, y),
    rect = note.bars(xleft, xright, ybottom, ytop),
    axis = note.levels(side, at, labels),
    title = note.title(main, xlab, ylab)
  )
  for (name in names(notes)) patch(name, notes[[name]], "graphics")
  # These start a panel of their own, to which their note then belongs.
  patch("bxp", quote(note.ahead(add, "note.boxes", z)), "graphics")
  for (name in c("image.default", "contour.default", "filled.contour", "symbols", "pie")) {
    what <- paste0(sub(".default", "", name, fixed = TRUE), "()")
    patch(name, bquote(note.ahead(get0("add", ifnotfound = FALSE, inherits = FALSE), "note.other", .(what))), "graphics")
  }
  setHook("grid.newpage", function() {
    callers <- vapply(sys.calls(), head.of, "")
    if (any(grepl("trellis|pheatmap|Heatmap", callers))) {
      add.output("drawn", "plot", NULL, present.line(), problem = "it is drawn by neither base graphics nor ggplot2")
    }
  })
}
