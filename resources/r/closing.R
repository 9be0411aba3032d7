reported <- read.csv("statistics.csv")
reported$in_r <- found[reported$statistic]
# Permutations are random, and R draws others.
is_random <- endsWith(reported$statistic, "permutation_p")
allowed <- ifelse(is_random, 0.03, 0.00005 * pmax(1, abs(reported$value) / 100))
agrees <- !is.na(reported$in_r) & abs(reported$in_r - reported$value) < allowed
cat(sprintf("\n%d of %d statistics agree with the report: to four decimals, or to .03 if permuted.\n",
            sum(agrees), length(agrees)))
if (!all(agrees)) print(reported[!agrees, ], row.names = FALSE)
