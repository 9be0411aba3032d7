# Makes the simulated tables in this folder, and what R finds in them. Run it here:
#   Rscript make_expected.R
# The tests themselves are in resources/r/, which every report's analysis.R is made of.
# Last run with R 4.2.2, afex 1.2-1, emmeans 1.8.4, psych 2.2.9, lavaan 0.6-14 and pROC 1.18.0.

here <- getwd()
scripts <- normalizePath("../../../resources/r")

expect <- function(name, table, script, ...) {
  write.csv(table, paste0(name, ".csv"), row.names = FALSE, na = "", quote = FALSE)
  file.copy(paste0(name, ".csv"), file.path(tempdir(), "data.csv"), overwrite = TRUE)
  setwd(tempdir())
  on.exit(setwd(here))
  run <- list2env(list(...))
  capture.output(for (part in c("opening", script)) source(file.path(scripts, paste0(part, ".R")), run))
  found <- run$found[is.finite(run$found)]
  write.csv(data.frame(statistic = names(found), value = signif(found, 9)),
            file.path(here, paste0(name, "-in-r.csv")), row.names = FALSE, quote = FALSE)
}

mixed <- function(sizes, conditions) {
  n <- sum(sizes)
  people <- data.frame(participant = paste0("P", 1:n), group = rep(names(sizes), sizes),
                       order = sample(rep(c("forward", "back"), length.out = n)),
                       age = round(runif(n, 18, 50)), ability = rnorm(n))
  long <- merge(data.frame(condition = conditions), people)
  turn <- match(long$condition, conditions)
  crossover <- ifelse(long$group == "ADHD", 1, -0.3) * (1.5 - turn)
  long$coherence <- round(0.06 + 0.01 * (long$ability + crossover + long$age / 20 + rnorm(nrow(long), 0, turn / 2)), 5)
  long$surprise <- round(pmax(0, 0.1 * (long$ability + (long$group == "ADHD") - 0.8 + rnorm(nrow(long)))), 4)
  long[c("participant", "group", "condition", "order", "age", "coherence", "surprise")]
}

set.seed(17)
two <- mixed(c(ADHD = 17, control = 23), c("supported", "unsupported"))
example <- transform(two, cn = sprintf("%.6f", surprise * coherence / (coherence + 1)))  # the app's example
write.csv(example, "../../../resources/simulated-study.csv", row.names = FALSE, quote = FALSE)
set.seed(3)
three <- mixed(c(ADHD = 9, control = 14, other = 11), c("a", "b", "c", "d"))
three$coherence[6] <- NA

# Sixty people in two groups write to four prompts, and three raters rate each text.
set.seed(5)
rated <- merge(data.frame(prompt.number = 1:4),
               data.frame(participant = paste0("P", 1:60), group.number = rep(1:2, c(26, 34)), ability = rnorm(60)))
noise <- function(sd = 1) rnorm(nrow(rated), 0, sd)
quality <- rated$ability + noise(0.7)
for (rater in 1:3) rated[[paste0("rater", rater)]] <- pmin(pmax(round(3.5 + rater / 4 + quality + noise(0.8)), 1), 7)
rated$rater2[7] <- NA
rated$length <- round(60 + 8 * quality + noise(12))
rated$first <- round(0.8 + 0.01 * (quality + rated$group.number / 2 + noise()), 5)
rated$second <- round(pmax(0, rated$ability + noise(1.5)), 3)
rated$second[c(3, 50)] <- NA
rated$ability <- NULL
raters <- paste0("rater", 1:3)
rated$criterion <- rated$rater_mean <- round(rowMeans(rated[raters], na.rm = TRUE), 12)
tenths <- function(x) ifelse(x >= quantile(x, 0.9), 1, ifelse(x <= quantile(x, 0.1), 0, NA))
once <- rated[rated$prompt.number == 1, names(rated) != "prompt.number"]
once$tenth <- tenths(once$criterion)
rated$tenth <- tenths(round(tapply(rated$criterion, rated$participant, mean), 10))[rated$participant]

measures <- c("coherence", "surprise")
expect_design <- function(name, table, measures, covariates = c(), between = "group", within = "condition") {
  expect(name, table, "group-by-condition", measures = measures, covariates = covariates, checks = c(),
         between = between, within = within)
}
expect_design("two-by-two", two, measures)
expect_design("three-by-four", three, measures, "age")

# Two groups in two arms, with two visits of three conditions. The ADHD group varies more.
set.seed(11)
visits <- mixed(c(ADHD = 16, control = 24), c("a", "b", "c"))
person <- as.integer(substring(visits$participant, 2))
visits$arm <- c("training", "waiting")[1 + (person %% 3 == 0)]
visits$visit_order <- c("medication first", "placebo first")[1 + person %% 2]
visits <- merge(visits, data.frame(visit = c("medication", "placebo")))
is_adhd <- visits$group == "ADHD"
visits$coherence <- round(visits$coherence + 0.004 * is_adhd * (visits$visit == "medication") +
                            rnorm(nrow(visits), 0, 0.005 * (1 + is_adhd)), 5)
visits$surprise <- NULL
expect_design("four-factors", visits, "coherence", "age", c("group", "arm"), c("visit", "condition"))
expect_design("one-group", visits[is_adhd, ], "coherence", c(), c(), c("visit", "condition"))
expect_design("all-between", visits[visits$visit == "placebo" & visits$condition == "a", ], "coherence", c(),
              c("group", "arm"), c())
for (name in c("one-prompt", "four-prompts")) {
  expect(name, if (name == "one-prompt") once else rated, "validation", averaged = name != "one-prompt",
         scores = c("first", "second"), leads = c("first", "second"), rivals = c(), raters = raters,
         covariates = "length", also = c())
}

# Power for groups of 30, for a simple effect and for an interaction of 1 SD at a correlation of .3.
power <- function(...) power.t.test(..., strict = TRUE, tol = 1e-10)
write.csv(data.frame(effect = c("supported", "interaction"),
                     power = c(power(30, 0.5)$power, power(30, 1, sqrt(1.4))$power),
                     needed = ceiling(c(power(delta = 0.5, power = 0.8)$n, power(delta = 1, sd = sqrt(1.4), power = 0.8)$n))),
          "power-in-r.csv", row.names = FALSE, quote = FALSE)
