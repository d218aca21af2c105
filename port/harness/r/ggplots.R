# Describe what a ggplot draws, in the form that comparison/plots/drawing.py sets out.
# This is the only file that touches the inside of ggplot2.

POSITIONS <- c(
  "x", "y", "xmin", "xmax", "ymin", "ymax", "xend", "yend", "xintercept", "yintercept", "slope",
  "intercept", "lower", "middle", "upper", "xlower", "xmiddle", "xupper", "violinwidth"
)
MAPPED <- c("colour", "fill", "alpha", "size", "linewidth", "shape", "linetype")

# Note each plot that is built from now on. The result is a function that stops this.
record.ggplots <- function() {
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
      # patchwork builds a plot with no layers, to hold the titles of the whole.
      if (!is.recording || !inherits(plot, "ggplot") || length(plot$layers) == 0L) return(built)
      is.this <- function(each) each$way == "drawn" && identical(each$value, plot)
      number <- Position(is.this, outputs)
      if (is.na(number)) {
        named <- names(Filter(function(each) identical(each$value, plot), current))
        number <- add.output("drawn", c(named, "plot")[1L], plot, drawing = drawing(plot, built))
        # Its layers are looked for up to the statement that made it.
        has.its.layers <- function(each) inherits(each$value, "ggplot") && identical(each$value$layers, plot$layers)
        made <- unlist(lapply(if (length(named) > 0L) current[named] else Filter(has.its.layers, current), `[[`, "number"))
        if (length(made) > 0L) outputs[[number]]$last_line <<- outputs[[made[1L]]]$last_line
      }
      built
    }
  }
  if (isNamespaceLoaded("ggplot2")) hook() else setHook(packageEvent("ggplot2", "onLoad"), hook)
  function() is.recording <<- FALSE
}

# A plot that is left in a variable and never used counts as drawn.
describe.ggplot <- function(output, plot, pictures) {
  if (output$way != "drawn") {
    if (!isTRUE(output$is_result)) return(NULL)
    built <- tryCatch(suppressWarnings(ggplot2::ggplot_build(plot)), error = conditionMessage)
    output$drawing <- drawing(plot, built)
    output$way <- "drawn"
  }
  output$value <- output$drawing
  output$drawing <- NULL
  output$system <- "ggplot"
  if (pictures) output$value$picture <- tryCatch(picture(plot), error = function(problem) NULL)
  output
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
    uncompared = as.list(uncompared(plot)),
    title = paste(unlist(Filter(is.character, list(plot$labels$title, plot$labels$subtitle))), collapse = "\n")
  ))
}

uncompared <- function(plot) {
  scaled <- Filter(plot$scales$has_scale, setdiff(MAPPED, c("colour", "fill")))
  sprintf("the scale of %s", scaled)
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
    jittered = as.list(jittered(layer$position)),
    inherited = as.list(setdiff(names(mapping), names(layer$mapping))),
    constants = as.list(names(layer$aes_params)),
    options = list(
      direction = if (kind(layer$geom) == "step") c(options$direction, "hv")[1L],
      sides = if (kind(layer$geom) == "rug") c(options$sides, "bl")[1L],
      notch = isTRUE(options$notch),
      invisible = nrow(data) > 0L && isTRUE(all(data$alpha == 0)),
      hidden_outliers = anyNA(c(options$outlier_gp$shape, options$outlier.shape)) || isFALSE(options$outliers)
    )
  )
}

# The axes along which a position moves points at random.
jittered <- function(position) {
  if (!grepl("^jitter", kind(position))) return(character())
  is.still <- function(...) isTRUE(c(...)[1L] == 0)
  c("x", "y")[!c(is.still(position$width, position$jitter.width), is.still(position$height, position$jitter.height))]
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
    is_limited = !is.null(scale$limits), call = text.of(scale$call),
    ticks = if (is.numeric(scale$breaks) && is.character(scale$labels)) stats::setNames(as.list(scale$breaks), scale$labels)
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
    middle = if (is.graded && grepl("gradient2", call)) hex(scale$palette(0.5)),
    is_binned = inherits(scale, "ScaleBinned"),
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
    places = unname(Map(list, panels$ROW, panels$COL)), titles = facet.titles(panels[variables], options$labeller),
    x_scales = max(panels$SCALE_X), y_scales = max(panels$SCALE_Y), call = "facet_"
  )
}

# What the panels' strips say, if the script has a labeller of its own.
facet.titles <- function(values, labeller) {
  if (is.null(labeller) || identical(labeller, ggplot2::label_value)) return(list())
  titles <- tryCatch(do.call(paste, unname(lapply(labeller(values), as.character))), error = function(problem) NULL)
  as.list(titles)
}

describe.coordinates <- function(coordinates) {
  limits <- lapply(c(x = "x", y = "y"), function(axis) as.list(as.double(coordinates$limits[[axis]])))
  transforms <- lapply(c(x = "x", y = "y"), function(axis) c(coordinates$trans[[axis]]$name, "identity")[1L])
  reversed <- strsplit(sub("none", "", c(coordinates$reverse, "none")[1L]), "")[[1L]]
  list(
    kind = sub("transform", "trans", kind(coordinates)), limits = limits, ratio = coordinates$ratio,
    transforms = transforms, reversed = as.list(reversed), call = "coord_"
  )
}
