# It needs the packages afex and emmeans.
suppressMessages({ library(afex); library(emmeans) })
afex_options(emmeans_model = "multivariate")
set.seed(1)

# Levels are G1, G2 and C1, C2 and so on, in the report's order.
print(list(groups = unique(data$group), conditions = unique(data$condition)))
data$group <- factor(data$group, unique(data$group), sprintf("G%02d", seq_along(unique(data$group))))
data$condition <- factor(data$condition, unique(data$condition),
                         sprintf("C%02d", seq_along(unique(data$condition))))
data$order <- factor(data$order)

complete_participants <- function(measure, between) {
  lacking <- data$participant[!complete.cases(data[c(measure, between, covariates)])]
  kept <- droplevels(data[!data$participant %in% lacking, ])
  for (name in covariates) kept[[name]] <- as.numeric(scale(kept[[name]]))
  kept
}

fit <- function(measure, between = "group") {
  suppressMessages(aov_ez("participant", measure, complete_participants(measure, between),
                          between = between, within = "condition", covariate = covariates,
                          factorize = FALSE, type = 3))
}

# The noncentralities at which the observed statistic is at the 97.5th and 2.5th percentiles.
noncentral_limits <- function(cdf, from, to) {
  sapply(c(0.975, 0.025), function(tail) {
    if (from == 0 && cdf(0) <= tail) return(0)
    suppressWarnings(uniroot(function(x) cdf(x) - tail, c(from, to), extendInt = "downX", tol = 1e-10)$root)
  })
}

record_effects <- function(place, model, effects) {
  plain <- suppressWarnings(anova(model, correction = "none", es = "pes"))
  corrected <- suppressWarnings(anova(model, correction = "GG"))
  print(plain)
  for (name in names(effects)) {
    row <- plain[effects[[name]], ]
    df1 <- row$`num Df`
    df2 <- row$`den Df`
    limits <- noncentral_limits(function(x) pf(row$F, df1, df2, x), 0, 1 + row$F * df1)
    record(c(place, name), F = row$F, df1 = df1, df2 = df2, p = row$`Pr(>F)`,
           p_gg = corrected[effects[[name]], "Pr(>F)"],
           eta = c(row$pes, limits / (limits + df1 + df2 + 1)))
  }
}

# A row for each participant, with the covariates, and a column of `y` for each condition.
widened <- function(measure) {
  long <- complete_participants(measure, "group")
  wide <- long[!duplicated(long$participant), c("participant", "group", covariates)]
  y <- tapply(long[[measure]], long[c("participant", "condition")], mean)[as.character(wide$participant), ]
  terms <- reformulate(c("group", covariates))
  list(y = y, group = wide$group, x = model.matrix(terms, wide, contrasts.arg = list(group = contr.sum)))
}

# Freedman and Lane (1983): permute the residuals of the model without the effect.
permutation_p <- function(wide, term, within) {
  k <- ncol(wide$y)
  transform <- if (within) contr.poly(k) else matrix(1, k)
  reduced <- qr(wide$x[, attr(wide$x, "assign") != term, drop = FALSE])
  full <- qr(wide$x)
  share <- function(y) {
    1 - sum(qr.resid(full, y %*% transform)^2) / sum(qr.resid(reduced, y %*% transform)^2)
  }
  left <- qr.resid(reduced, wide$y)
  shuffled <- function() if (term == 0) t(apply(left, 1, sample)) else left[sample(nrow(left)), ]
  (1 + sum(replicate(9999, share(shuffled())) >= share(left) - 1e-10, na.rm = TRUE)) / 10000
}

record_simple_effects <- function(measure, means, by, wide) {
  tests <- as.data.frame(summary(pairs(means, by = by, adjust = "none"), infer = TRUE))
  print(tests)
  residuals <- qr.resid(qr(wide$x), wide$y)
  number <- function(label) as.integer(substring(label, 2))
  spread <- numeric(nrow(tests))
  for (i in seq_len(nrow(tests))) {
    pair <- number(strsplit(as.character(tests$contrast[i]), " - ")[[1]])
    at <- number(as.character(tests[i, by]))
    left <- if (by == "condition") residuals[, at] else residuals[, pair[1]] - residuals[, pair[2]]
    spread[i] <- sqrt(sum(left^2) / tests$df[i])
    tests$place[i] <- paste0(at, "/", pair[1], "-", pair[2])
  }
  tests$p.value[spread < 1e-10 * max(abs(wide$y))] <- NA
  tests$holm <- p.adjust(tests$p.value, "holm")
  for (i in seq_len(nrow(tests))) with(tests[i, ], {
    record(c(measure, if (by == "condition") "groups" else "conditions", place),
           estimate = c(estimate, lower.CL, upper.CL), t = t.ratio, p = p.value, p_holm = holm,
           d = if (is.na(p.value)) NA else SE / spread[i] *
             c(t.ratio, noncentral_limits(function(x) pt(t.ratio, df, x), t.ratio - 3, t.ratio + 3)))
  })
}

main_effects <- list(between = "group", within = "condition", interaction = "group:condition")
for (measure in measures) {
  cat("\n==", measure, "==\n")
  model <- fit(measure)
  wide <- widened(measure)
  effects <- main_effects
  for (i in seq_along(covariates)) {
    effects[paste0("covariate", i, c("", "_within"))] <- paste0(covariates[i], c("", ":condition"))
  }
  record_effects(measure, model, effects)
  record(c(measure, "between"), permutation_p = permutation_p(wide, 1, FALSE))
  record(c(measure, "within"), permutation_p = permutation_p(wide, 0, TRUE))
  record(c(measure, "interaction"), permutation_p = permutation_p(wide, 1, TRUE))
  if (ncol(wide$y) > 2) attempt({
    checks <- suppressWarnings(summary(model$Anova, multivariate = FALSE))
    record(c(measure, "sphericity"), W = checks$sphericity.tests["condition", 1],
           p = checks$sphericity.tests["condition", 2], epsilon = checks$pval.adjustments["condition", 1])
  })

  means <- emmeans(model, ~ group * condition)
  cells <- as.data.frame(means)
  print(cells)
  for (i in seq_len(nrow(cells))) with(cells[i, ], {
    record(c(measure, "mean", as.integer(group), as.integer(condition)),
           estimate = c(emmean, lower.CL, upper.CL))
  })
  record_simple_effects(measure, means, "condition", wide)
  record_simple_effects(measure, means, "group", wide)

  for (i in seq_len(ncol(wide$y))) attempt({
    left <- qr.resid(qr(wide$x), wide$y[, i])
    normal <- shapiro.test(left)
    equal <- car::leveneTest(left, wide$group)
    record(c(measure, "assumptions", i), W = normal$statistic, W_p = normal$p.value,
           F = equal$`F value`[1], F_p = equal$`Pr(>F)`[1])
  })
  if (nlevels(data$order) > 1) attempt({
    record_effects(c(measure, "order"), fit(measure, c("group", "order")),
                   list(order = "order", order_within = "order:condition",
                        three_way = "group:order:condition", interaction = "group:condition"))
  })
  opening <- paste0(measure, "_opening")
  if (opening %in% names(data)) attempt(record_effects(opening, fit(opening), main_effects))
}
