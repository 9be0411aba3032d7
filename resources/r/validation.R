# It needs the packages psych, lavaan and pROC. The text-length analysis needs the models, and is
# not repeated here. `tenth` is 1 in the criterion's top tenth, and 0 in its bottom tenth.
suppressMessages(library(lavaan))
options(width = 120)
z95 <- qnorm(0.975)
cases <- data
if (averaged) {
  numbers <- setdiff(names(data), c("participant", "prompt", "group"))
  cases <- aggregate(data[numbers], data["participant"], function(x) round(mean(x, na.rm = TRUE), 10))
}

# For Spearman's rho, with Bonett and Wright's (2000) standard error.
with_interval <- function(r, n, method) {
  c(r, tanh(atanh(r) + c(-1, 1) * z95 * sqrt((1 + (method == "spearman") * r^2 / 2) / (n - 3))))
}

correlation <- function(x, y, method) {
  test <- suppressWarnings(cor.test(x, y, method = method, exact = FALSE))
  n <- sum(complete.cases(x, y))
  r <- if (method == "pearson") c(test$estimate, test$conf.int) else with_interval(test$estimate, n, method)
  list(r = unname(r), n = n, p = test$p.value)
}

record_correlations <- function(place, x, y) attempt({
  r <- correlation(x, y, "pearson")
  rho <- correlation(x, y, "spearman")
  record(place, n = r$n, pearson = r$r, pearson_p = r$p, spearman = rho$r, spearman_p = rho$p)
})

# Zou's (2007) interval for a difference of two correlations, each given with its own.
zou <- function(a, b, dependence) {
  margin <- function(x, y) sqrt(x^2 + y^2 - 2 * dependence * x * y)
  a[1] - b[1] + c(0, -margin(a[1] - a[2], b[3] - b[1]), margin(a[3] - a[1], b[1] - b[2]))
}

# n times the covariance of two correlations that share a variable.
overlap <- function(jk, jh, kh) kh * (1 - jk^2 - jh^2) - jk * jh * (1 - jk^2 - jh^2 - kh^2) / 2

for (score in scores) {
  record(score, n = sum(!is.na(cases[[score]])))
  record_correlations(score, cases[[score]], cases$criterion)
  for (other in also) record_correlations(c(score, other), cases[[score]], cases[[other]])
  attempt({
    curve <- pROC::roc(cases$tenth, cases[[score]], levels = 0:1, direction = "<", quiet = TRUE)
    record(score, auc = suppressWarnings(pROC::ci.auc(curve, method = "delong"))[c(2, 1, 3)])
  })
}

if (length(raters)) {
  n <- min(colSums(!is.na(cases[raters])))
  targets <- list(single_rater_average = function(rater) cases$rater_mean,
                  single_rater_against_others = function(rater) round(rowMeans(cases[setdiff(raters, rater)], TRUE), 12))
  for (name in names(targets)) attempt({
    average <- function(method) with_interval(mean(sapply(raters, function(rater) {
      cor(cases[[rater]], targets[[name]](rater), "complete.obs", method)
    })), n, method)
    record(name, n = n, pearson = average("pearson"), spearman = average("spearman"))
  })
  attempt(record_icc("icc", data[raters]))
}

# Steiger's (1980) z, with the two correlations pooled.
for (a in leads) for (b in setdiff(c(leads, rivals), a)) for (method in c("pearson", "spearman")) attempt({
  own <- na.omit(cases[c("criterion", a, b)])
  jk <- correlation(own$criterion, own[[a]], method)$r
  jh <- correlation(own$criterion, own[[b]], method)$r
  dependence <- function(x, y) overlap(x, y, cor(own[[a]], own[[b]], method = method)) / (1 - x^2) / (1 - y^2)
  pooled <- (jk[1] + jh[1]) / 2
  z <- (atanh(jk[1]) - atanh(jh[1])) * sqrt((nrow(own) - 3) / (2 - 2 * dependence(pooled, pooled)))
  record(c(a, "against", b, method), difference = zou(jk, jh, dependence(jk[1], jh[1])), z = z,
         p = 2 * pnorm(-abs(z)))
})

if (length(covariates)) for (score in setdiff(scores, covariates)) attempt({
  own <- na.omit(cases[c("criterion", covariates, score)])
  formulas <- list(reformulate(covariates, "criterion"), reformulate(c(covariates, score), "criterion"))
  steps <- lapply(formulas, lm, own)
  standard <- lapply(formulas, lm, as.data.frame(scale(own)))
  if (score %in% leads) print(summary(steps[[2]]))
  r2 <- sapply(steps, function(step) summary(step)$r.squared)
  r <- sqrt(r2)  # for Alf and Graf's (1999) interval
  error <- sqrt((sum(4 * r2 * (1 - r2)^2) - 8 * prod(r) * overlap(r[2], r[1], r[1] / r[2])) / nrow(own))
  test <- anova(steps[[1]], steps[[2]])
  record(score, r2_before = r2[1], r2_after = r2[2], r2_gain_F = test$F[2], r2_gain_p = test$`Pr(>F)`[2],
         r2_gain = pmin(pmax(diff(r2) + c(0, -1, 1) * z95 * error, 0), 1),
         beta = c(coef(standard[[2]])[score], confint(standard[[2]])[score, ]))
  for (i in 1:2) for (name in names(coef(steps[[i]]))[-1]) {
    record(c(score, paste0("step", i), name), b = c(coef(steps[[i]])[name], confint(steps[[i]])[name, ]),
           beta = coef(standard[[i]])[name], p = coef(summary(steps[[i]]))[name, 4])
  }
})

factor_of <- function(name, columns) paste(name, "=~", paste(columns, collapse = " + "))
fit_factors <- function(model, table) {
  suppressWarnings(cfa(paste(model, collapse = "\n"), as.data.frame(scale(na.omit(table))), std.lv = TRUE))
}
record_latent <- function(place, model, table) attempt({
  fitted <- fit_factors(model, table)
  row <- subset(parameterEstimates(fitted), lhs == "score.factor" & rhs == "rating.factor")
  fit <- fitMeasures(fitted)
  record(place, r = pmin(pmax(unlist(row[c("est", "ci.lower", "ci.upper")]), -1), 1),
         chi_squared = fit["chisq"], cfi = fit["cfi"], rmsea = fit["rmsea"])
})
by_prompt <- function(column, prefix) {
  wide <- as.data.frame(tapply(data[[column]], data[c("participant", "prompt.number")], mean, na.rm = TRUE))
  setNames(wide, paste0(prefix, names(wide)))
}

prompts <- sort(unique(data$prompt.number))
for (score in leads) for (prompt in prompts) {
  own <- data[data$prompt.number %in% prompt, ]
  record_correlations(c(score, "prompt", prompt), own[[score]], own$criterion)
}
if (averaged && length(prompts)) {
  for (column in c("criterion", scores)) attempt({
    wide <- na.omit(by_prompt(column, "x"))
    if (ncol(wide) == 2) {
      record(column, omega = 4 * cov(wide)[1, 2] / sum(cov(wide)))
    } else {
      estimates <- lavInspect(fit_factors(factor_of("f", names(wide)), wide), "est")
      spreads <- sapply(wide, sd)
      shared <- sum(estimates$lambda * spreads)^2
      record(column, omega = shared / (shared + sum(diag(estimates$theta) * spreads^2)))
    }
  })
  if (length(prompts) > 2) for (score in leads) {
    x <- by_prompt(score, "x")
    y <- by_prompt("criterion", "y")
    model <- c(factor_of("score.factor", names(x)), factor_of("rating.factor", names(y)))
    record_latent(c(score, "latent", "independent"), model, cbind(x, y))
    record_latent(c(score, "latent", "correlated"), c(model, paste(names(x), "~~", names(y))), cbind(x, y))
  }
} else if (length(raters) > 2) for (score in leads) {
  model <- c(factor_of("score.factor", score), factor_of("rating.factor", raters))
  record_latent(c(score, "latent", "independent"), model, cases[c(score, raters)])
}

for (score in c(leads, rivals)) for (group in sort(unique(cases$group.number))) {
  own <- cases[cases$group.number %in% group, ]
  record_correlations(c(score, "group", group), own[[score]], own$criterion)
  if (group == 1) next
  attempt({
    first <- cases[cases$group.number %in% 1, ]
    a <- correlation(own[[score]], own$criterion, "pearson")
    b <- correlation(first[[score]], first$criterion, "pearson")
    test <- psych::r.test(n = a$n, r12 = a$r[1], r34 = b$r[1], n2 = b$n)
    record(c(score, "group", group), difference = zou(a$r, b$r, 0), z = sign(a$r[1] - b$r[1]) * test$z, p = test$p)
  })
  attempt({
    both <- cases[cases$group.number %in% c(1, group), ]
    model <- lm(scale(both[[score]], scale = sd(cases[[score]], TRUE)) ~ criterion + I(group.number > 1), both)
    record(c(score, "group", group), bias = c(coef(model)[3], confint(model)[3, ]), bias_p = coef(summary(model))[3, 4])
  })
}

print(data.frame(value = signif(found, 6)))
