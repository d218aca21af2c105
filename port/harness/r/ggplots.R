# Describe what a ggplot draws, in the form that plots/drawing.py sets out.
# This is the only file that touches the inside of ggplot2.

POSITIONS <- c(
  "x", "y", "xmin", "xmax", "ymin", "ymax", "xend", "yend", "xintercept", "yintercept", "slope",
  "intercept", "lower", "middle", "upper", "xlower", "xmiddle", "xupper", "violinwidth"
)
MAPPED <- c("colour", "fill", "alpha", "size", "linewidth", "shape", "linetype")

# Note each plot that is built from now on. The result is a function that returns them.
record.ggplots <- function(present.line) {
  drawn <- list()
  is.recording <- TRUE
  hook <- function(...) {
    ggplot2 <- asNamespace("ggplot2")
    # Keep each aesthetic's values from before its scale made them colours or sizes.
    scales <- ggplot2$ScalesList
    map <- get("map_df", scales)
    scales$map_df <- function(self, df) {
      before <- df[intersect(names(df), MAPPED)]
      df <- map(self, df)
      df[paste0("mapped.", names(before), recycle0 = TRUE)] <- before
      df
    }
    build <- ggplot2$ggplot_build
    # Its methods are found from the frame that calls it, which must be inside ggplot2.
    caller <- eval(bquote(function(plot, ...) .(build)(plot, ...)), ggplot2)
    unlockBinding("ggplot_build", ggplot2)
    ggplot2$ggplot_build <- function(plot, ...) {
      built <- caller(plot, ...)
      if (!is.recording || !inherits(plot, "ggplot")) return(built)
      position <- Position(function(each) identical(each$plot, plot), drawn, nomatch = length(drawn) + 1L)
      if (position > length(drawn)) {
        drawn[[position]] <<- list(plot = plot, line = present.line(), drawing = drawing(plot, built))
      }
      saving <- Find(function(i) identical(sys.function(i), ggplot2$ggsave), seq_len(sys.nframe()))
      if (!is.null(saving)) drawn[[position]]$drawing$file <<- basename(sys.frame(saving)$filename)
      built
    }
  }
  setHook(packageEvent("ggplot2", "onLoad"), hook)
  function() {
    is.recording <<- FALSE
    drawn
  }
}

# The plots that were drawn, and then those that only have a name.
describe.ggplots <- function(drawn, named, lines, pictures) {
  for (name in names(named)) {
    position <- Position(function(each) is.null(each$name) && identical(each$plot, named[[name]]), drawn)
    if (is.na(position)) {
      position <- length(drawn) + 1L
      plot <- named[[name]]
      built <- tryCatch(suppressWarnings(ggplot2::ggplot_build(plot)), error = conditionMessage)
      drawn[[position]] <- list(plot = plot, drawing = drawing(plot, built), is.hidden = TRUE)
    }
    drawn[[position]]$name <- name
    drawn[[position]]$line <- lines[[name]]
  }
  lapply(drawn, function(each) {
    picture <- if (pictures) tryCatch(picture(each$plot), error = function(problem) NULL)
    c(each$drawing, list(name = each$name, line = each$line, is_drawn = is.null(each$is.hidden), picture = picture))
  })
}

picture <- function(plot) {
  file <- tempfile(fileext = ".png")
  suppressWarnings(ggplot2::ggsave(file, plot, width = 6, height = 4, dpi = 100))
  readBin(file, "raw", file.size(file))
}

drawing <- function(plot, built) {
  if (is.character(built)) return(list(problem = built))
  tryCatch(error = function(problem) list(problem = conditionMessage(problem)), list(
    layers = unname(Map(describe.layer, built$plot$layers, built$data)),
    axes = list(x = describe.axis(built$layout$panel_scales_x), y = describe.axis(built$layout$panel_scales_y)),
    palettes = list(colour = describe.palette("colour", plot, built), fill = describe.palette("fill", plot, built)),
    facets = describe.facets(built$layout),
    coordinates = describe.coordinates(built$layout$coord),
    uncompared = as.list(uncompared(plot))
  ))
}

uncompared <- function(plot) {
  scaled <- Filter(plot$scales$has_scale, setdiff(MAPPED, c("colour", "fill")))
  labeller <- plot$facet$params$labeller
  c(
    sprintf("the scale of %s", scaled),
    if (!is.null(labeller) && !identical(labeller, ggplot2::label_value)) "the facets' titles"
  )
}

# GeomPoint is "point".
kind <- function(object) tolower(sub("^(Geom|Stat|Position|Facet|Coord)", "", class(object)[1L]))

text.of <- function(call) paste(deparse(call), collapse = " ")

hex <- function(colours) {
  is.clear <- is.na(colours) | colours %in% "transparent"
  ifelse(is.clear, "none", grDevices::rgb(t(grDevices::col2rgb(colours)), maxColorValue = 255))
}

describe.layer <- function(layer, data) {
  table <- lapply(data[intersect(names(data), c(POSITIONS, "PANEL", "group"))], as.double)
  for (name in grep("^mapped[.]", names(data), value = TRUE)) {
    values <- data[[name]]
    table[[sub("linewidth", "size", name)]] <- if (is.numeric(values)) as.double(values) else as.character(values)
  }
  for (name in intersect(names(data), c("colour", "fill"))) table[[name]] <- hex(data[[name]])
  if (!is.null(data$label)) table$label <- as.character(data$label)
  if (!is.null(data$outliers)) table$outliers <- vapply(data$outliers, sum, 1)
  options <- layer$geom_params
  mapping <- lapply(layer$computed_mapping, function(each) sub("^~", "", text.of(each)))
  list(
    geom = kind(layer$geom), stat = kind(layer$stat), position = kind(layer$position),
    call = text.of(layer$constructor), data = list2DF(table), mapping = mapping,
    inherited = as.list(setdiff(names(mapping), names(layer$mapping))),
    constants = as.list(names(layer$aes_params)),
    options = list(
      direction = if (kind(layer$geom) == "step") c(options$direction, "hv")[1L],
      sides = if (kind(layer$geom) == "rug") c(options$sides, "bl")[1L],
      notch = isTRUE(options$notch),
      hidden_outliers = anyNA(c(options$outlier_gp$shape, options$outlier.shape)) || isFALSE(options$outliers)
    )
  )
}

new.labels <- function(scale) {
  is.renamed <- scale$is_discrete() && !inherits(scale$labels, "waiver")
  as.list(if (is.renamed) unname(as.character(scale$get_labels())))
}

describe.axis <- function(scales) {
  scale <- scales[[1L]]
  if (is.null(scale)) return(NULL)
  if (scale$is_discrete()) {
    levels <- unlist(lapply(scales, function(each) as.character(each$get_limits())))
    return(list(transform = "discrete", levels = as.list(levels), labels = new.labels(scale), call = text.of(scale$call)))
  }
  list(
    transform = scale$trans$name, limits = as.list(as.double(scale$get_limits())),
    is_limited = !is.null(scale$limits), call = text.of(scale$call)
  )
}

describe.palette <- function(aesthetic, plot, built) {
  scale <- built$plot$scales$get_scales(aesthetic)
  if (is.null(scale)) return(NULL)
  call <- text.of(scale$call)
  is.chosen <- plot$scales$has_scale(aesthetic) && !grepl("_(discrete|continuous|hue)\\([^=]*(name|labels|$)", call)
  is.graded <- !scale$is_discrete() && !grepl("_identity", call)
  list(
    is_chosen = is.chosen, call = call, transform = scale$trans$name,
    ends = if (is.graded) as.list(hex(scale$palette(c(0, 1)))), labels = new.labels(scale),
    span = if (is.graded) as.list(c(scale$get_limits(), scale$rescale(scale$get_limits())))
  )
}

describe.facets <- function(layout) {
  panels <- layout$layout
  options <- layout$facet$params
  variables <- names(c(options$facets, options$rows, options$cols))
  labels <- lapply(seq_len(nrow(panels)), function(i) unname(lapply(panels[i, variables, drop = FALSE], as.character)))
  list(
    kind = kind(layout$facet), labels = labels, rows = max(panels$ROW), columns = max(panels$COL),
    is_arranged = kind(layout$facet) == "grid" || length(c(options$nrow, options$ncol)) > 0L,
    x_scales = max(panels$SCALE_X), y_scales = max(panels$SCALE_Y), call = "facet_"
  )
}

describe.coordinates <- function(coordinates) {
  limits <- lapply(c(x = "x", y = "y"), function(axis) as.list(as.double(coordinates$limits[[axis]])))
  list(kind = kind(coordinates), limits = limits, ratio = coordinates$ratio, call = "coord_")
}
