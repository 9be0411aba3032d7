# It needs the package psych.
for (scale in unique(data$scale)) attempt({
  cat("\n==", scale, "==\n")
  own <- data[data$scale == scale, ]
  record_icc(scale, tapply(own$rating, own[c("text", "judge")], mean))
})
