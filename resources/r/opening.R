# Repeats the tests of a CN Studio report from data.csv, and checks them against the report's own
# figures in statistics.csv. Run it in their folder:  Rscript analysis.R

found <- c()

# Keeps figures under the report's names for them. Three values are an estimate and its interval.
record <- function(.place, ...) {
  values <- list(...)
  for (name in names(values)) {
    value <- as.numeric(unlist(values[[name]]))
    endings <- c("", "_low", "_high")[seq_along(value)]
    found[paste0(paste(c(.place, name), collapse = "/"), endings)] <<- value
  }
}

# A test that cannot be made on these data is left out, as it is in the report.
attempt <- function(test) {
  invisible(tryCatch(test, error = function(problem) message("Skipped: ", conditionMessage(problem))))
}

record_icc <- function(place, ratings) {
  icc <- psych::ICC(na.omit(ratings), lmer = FALSE)$results
  print(icc)
  form <- function(type) icc[icc$type == type, c("ICC", "lower bound", "upper bound")]
  record(place, absolute_single = form("ICC2"), absolute_mean = form("ICC2k"),
         consistent_single = form("ICC3"), consistent_mean = form("ICC3k"))
}

data <- read.csv("data.csv", na.strings = "", encoding = "UTF-8")
