# It needs the packages afex and emmeans.
suppressMessages({ library(afex); library(emmeans) })
afex_options(emmeans_model = "multivariate")
set.seed(1)

# Each factor's levels are L01, L02 and so on, in the report's order.
factors <- c(between, within)
print(lapply(data[factors], unique))
for (name in factors) {
  given <- unique(data[[name]])
  data[[name]] <- factor(data[[name]], given, sprintf("L%02d", seq_along(given)))
}
order_of <- function(name) if (name == "condition") "order" else paste0(name, "_order")
for (name in within) data[[order_of(name)]] <- factor(data[[order_of(name)]])

crossings <- function(names) {
  unlist(lapply(seq_along(names), combn, x = names, simplify = FALSE), recursive = FALSE)
}

# The report's name for an effect.
name_of <- function(term) {
  if (!identical(between, "group") || !identical(within, "condition")) return(paste(term, collapse = ":"))
  if (length(term) == 2) "interaction" else if (term == "group") "between" else "within"
}

# Numbers each row's combination of some factors, with the last changing fastest.
cell_of <- function(table, names) {
  number <- rep(0, nrow(table))
  for (name in names) number <- number * nlevels(data[[name]]) + match(table[[name]], levels(data[[name]])) - 1
  number + 1
}

# afex's model, and beside it the same data with a row for each participant: `y` has a column for
# each combination of the factors within participants, and `x` is the design between them.
fit <- function(measure, apart = between) {
  lacking <- data$participant[!complete.cases(data[c(measure, apart, covariates)])]
  long <- droplevels(data[!data$participant %in% lacking, ])
  for (name in covariates) long[[name]] <- as.numeric(scale(long[[name]]))
  wide <- long[!duplicated(long$participant), ]
  y <- tapply(long[[measure]], list(long$participant, cell_of(long, within)), mean)
  design <- terms(reformulate(c("1", if (length(apart)) paste(apart, collapse = "*"), covariates)))
  coding <- if (length(apart)) sapply(apart, function(name) contr.sum, simplify = FALSE)
  list(afex = suppressMessages(aov_ez("participant", measure, long, between = apart, within = within,
                                      covariate = covariates, factorize = FALSE, type = 3)),
       y = y[as.character(wide$participant), , drop = FALSE], wide = wide, group = cell_of(wide, between),
       x = model.matrix(design, wide, contrasts.arg = coding), terms = design, coding = coding)
}

# Which of R's labels, such as "group:condition", is the term's.
place_of <- function(term, labels) which(vapply(strsplit(labels, ":"), setequal, TRUE, term))

# From a participant's cells to a term's contrasts among them, or else to their mean.
transform_of <- function(term) {
  Reduce(kronecker, lapply(within, function(name) {
    size <- nlevels(data[[name]])
    if (name %in% term) contr.poly(size) else matrix(1 / sqrt(size), size)
  }), matrix(1))
}

is_tested <- function(model, term) {
  apart <- setdiff(term, within)
  attr(model$x, "assign") == if (length(apart)) place_of(apart, attr(model$terms, "term.labels")) else 0
}

# The F test with each group's own spread, and Box's degrees of freedom. With one degree of freedom
# it is Welch's t test. `tested` has orthonormal weights for the participants.
welch <- function(model, tested, transform) {
  full <- qr(model$x)
  left <- qr.resid(full, model$y %*% transform)
  leverage <- rowSums(qr.Q(full)^2)
  covariance <- noise <- 0
  for (own in split(seq_along(model$group), model$group)) {
    df <- sum(1 - leverage[own])
    if (df < 1e-10) next
    weight <- crossprod(tested[own, , drop = FALSE])
    spread <- crossprod(left[own, , drop = FALSE]) / df
    covariance <- covariance + kronecker(weight, spread)
    noise <- noise + sum(diag(weight))^2 * sum(spread^2) / df
  }
  expected <- sum(diag(covariance))
  if (sqrt(expected) <= 1e-10 * max(abs(model$y))) return(list(F = NA, df1 = NA, df2 = NA, p = NA))
  f <- sum(crossprod(tested, model$y %*% transform)^2) / expected
  df <- expected^2 / c(sum(covariance^2), noise)
  list(F = f, df1 = df[1], df2 = df[2], p = pf(f, df[1], df[2], lower.tail = FALSE))
}

# The noncentralities at which the observed statistic is at the 97.5th and 2.5th percentiles.
noncentral_limits <- function(cdf, from, to) {
  sapply(c(0.975, 0.025), function(tail) {
    if (from == 0 && cdf(0) <= tail) return(0)
    suppressWarnings(uniroot(function(x) cdf(x) - tail, c(from, to), extendInt = "downX", tol = 1e-10)$root)
  })
}

record_effects <- function(place, model, terms) {
  plain <- suppressWarnings(anova(model$afex, correction = "none", es = "pes"))
  corrected <- suppressWarnings(anova(model$afex, correction = "GG"))
  print(plain)
  for (name in names(terms)) {
    at <- place_of(terms[[name]], rownames(plain))
    row <- plain[at, ]
    df1 <- row$`num Df`
    df2 <- row$`den Df`
    limits <- noncentral_limits(function(x) pf(row$F, df1, df2, x), 0, 1 + row$F * df1)
    record(c(place, name), F = row$F, df1 = df1, df2 = df2, p = row$`Pr(>F)`,
           p_gg = corrected[at, "Pr(>F)"], eta = c(row$pes, limits / (limits + df1 + df2 + 1)))
    own <- is_tested(model, terms[[name]])
    added <- qr.resid(qr(model$x[, !own, drop = FALSE]), model$x[, own, drop = FALSE])
    do.call(record, c(list(c(place, name, "welch")), welch(model, qr.Q(qr(added)), transform_of(terms[[name]]))))
  }
}

# Freedman and Lane (1983): permute the residuals of the model without the effect. For an effect that
# is wholly within participants, the levels of its first factor are shuffled in each of them.
permutation_p <- function(model, term) {
  transform <- transform_of(term)
  reduced <- qr(model$x[, !is_tested(model, term), drop = FALSE])
  full <- qr(model$x)
  share <- function(y) 1 - sum(qr.resid(full, y %*% transform)^2) / sum(qr.resid(reduced, y %*% transform)^2)
  left <- qr.resid(reduced, model$y)
  shuffled <- function() left[sample(nrow(left)), , drop = FALSE]
  if (all(term %in% within)) {
    sizes <- sapply(data[within], nlevels)
    size <- sizes[[term[1]]]
    step <- prod(sizes[-seq_len(match(term[1], within))])
    level <- (seq_len(ncol(left)) - 1) %/% step %% size
    shuffled <- function() {
      drawn <- matrix(order(rep(seq_len(nrow(left)), size), runif(nrow(left) * size)) - 1, ncol = size, byrow = TRUE)
      columns <- col(left) + step * (drawn[, level + 1] %/% nrow(left) - level[col(left)])
      matrix(left[cbind(c(row(left)), c(columns))], nrow(left))
    }
  }
  (1 + sum(replicate(9999, share(shuffled())) >= share(left) - 1e-10, na.rm = TRUE)) / 10000
}

# One cell's weights: for the participants, at the covariates' means, and for their conditions.
weights_of <- function(model, cell) {
  person <- model$wide[1, ]
  person[covariates] <- 0
  for (name in between) person[[name]][1] <- as.character(cell[[name]])
  row <- model.matrix(model$terms, person, contrasts.arg = model$coding)
  list(people = model$x %*% solve(crossprod(model$x), t(row)), conditions = diag(ncol(model$y))[, cell_of(cell, within)])
}

record_simple_effects <- function(measure, model, means, name) {
  others <- setdiff(factors, name)
  tests <- as.data.frame(summary(pairs(means, by = if (length(others)) others, adjust = "none"), infer = TRUE))
  print(tests)
  for (i in seq_len(nrow(tests))) {
    pair <- strsplit(as.character(tests$contrast[i]), " - ")[[1]]
    cells <- lapply(pair, function(level) {
      cell <- tests[i, ]
      cell[[name]] <- level
      weights_of(model, cell)
    })
    weights <- cells[[1]]
    part <- if (name %in% within) "conditions" else "people"
    weights[[part]] <- weights[[part]] - cells[[2]][[part]]
    tests$our.spread[i] <- sqrt(sum(qr.resid(qr(model$x), model$y %*% weights$conditions)^2) / tests$df[i])
    tests$our.welch[i] <- welch(model, weights$people / sqrt(sum(weights$people^2)), weights$conditions)$p
    tests$our.place[i] <- paste0(cell_of(tests[i, ], others), "/", paste(match(pair, levels(data[[name]])), collapse = "-"))
  }
  tests$p.value[tests$our.spread < 1e-10 * max(abs(model$y))] <- NA
  tests$our.holm <- p.adjust(pmax(tests$p.value, tests$our.welch, na.rm = TRUE), "holm")
  for (i in seq_len(nrow(tests))) {
    test <- tests[i, ]
    t <- test$t.ratio
    record(c(measure, paste0(name, "s"), test$our.place), estimate = test[c("estimate", "lower.CL", "upper.CL")],
           t = t, p = test$p.value, p_welch = test$our.welch, p_holm = test$our.holm,
           d = if (is.na(test$p.value)) NA else test$SE / test$our.spread *
             c(t, noncentral_limits(function(x) pt(t, test$df, x), t - 3, t + 3)))
  }
}

record_sphericity <- function(measure, model) {
  checks <- suppressWarnings(summary(model$afex$Anova, multivariate = FALSE))
  for (term in crossings(within)) {
    at <- place_of(term, rownames(checks$sphericity.tests))
    if (length(at)) record(c(measure, "sphericity", if (length(within) > 1) term), W = checks$sphericity.tests[at, 1],
                           p = checks$sphericity.tests[at, 2], epsilon = checks$pval.adjustments[at, 1])
  }
}

effects <- crossings(factors)
names(effects) <- sapply(effects, name_of)

for (measure in measures) {
  cat("\n==", measure, "==\n")
  model <- fit(measure)
  terms <- effects
  for (i in seq_along(covariates)) {
    terms[[paste0("covariate", i)]] <- covariates[i]
    for (term in crossings(within)) terms[[paste0("covariate", i, "_", name_of(term))]] <- c(covariates[i], term)
  }
  record_effects(measure, model, terms)
  for (name in names(effects)) record(c(measure, name), permutation_p = permutation_p(model, effects[[name]]))
  if (any(vapply(data[within], nlevels, 1) > 2)) attempt(record_sphericity(measure, model))

  means <- emmeans(model$afex, factors)
  cells <- as.data.frame(means)
  print(cells)
  for (i in seq_len(nrow(cells))) {
    record(c(measure, "mean", cell_of(cells[i, ], between), cell_of(cells[i, ], within)),
           estimate = cells[i, c("emmean", "lower.CL", "upper.CL")])
  }
  for (name in factors) record_simple_effects(measure, model, means, name)

  for (i in seq_len(ncol(model$y))) attempt({
    left <- qr.resid(qr(model$x), model$y[, i])
    normal <- shapiro.test(left)
    record(c(measure, "assumptions", i), W = normal$statistic, W_p = normal$p.value)
    if (length(between)) {
      equal <- car::leveneTest(left, factor(model$group))
      record(c(measure, "assumptions", i), F = equal$`F value`[1], F_p = equal$`Pr(>F)`[1])
    }
  })

  for (name in within) if (nlevels(data[[order_of(name)]]) > 1) attempt({
    order <- order_of(name)
    lead <- head(between, 1)
    terms <- list(order = order, order_within = c(order, name), interaction = c(lead, name))
    if (length(lead)) terms$three_way <- c(lead, order, name)
    record_effects(c(measure, order), fit(measure, c(between, order)), terms)
  })

  opening <- paste0(measure, "_opening")
  if (opening %in% names(data)) attempt(record_effects(opening, fit(opening), effects))
}

# The manipulation checks.
for (check in checks) {
  cat("\n==", check, "==\n")
  model <- fit(check)
  record_effects(check, model, list(check = "condition"))
  means <- as.data.frame(suppressMessages(emmeans(model$afex, "condition")))
  for (i in seq_len(nrow(means))) record(c(check, "check", i), mean = means$emmean[i])
}
