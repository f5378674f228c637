# Fits one model of known_times.py, and prints the package, its log-likelihood and its best time in seconds.
arguments <- commandArgs(trailingOnly = TRUE)
read <- function(name) read.csv(file.path(arguments[1], paste0(name, ".csv")))
cells <- function(pairs) {
  matrix <- matrix(0, 4, 4)
  matrix[cbind(pairs %/% 10, pairs %% 10)] <- 0.1
  matrix
}

if (arguments[2] %in% c("exact", "misread")) {
  package <- "msm"
  cav <- read("cav")
  run <- switch(arguments[2],
    exact = function() msm::msm(state ~ years, patient, cav, qmatrix = cells(c(12, 14, 21, 23, 24, 32, 34))),
    misread = function() {
      msm::msm(state ~ years, patient, cav, qmatrix = cells(c(12, 14, 23, 24, 34)), ematrix = cells(c(12, 21, 23, 32)))
    }
  )
} else if (arguments[2] == "rat") {
  package <- "depmixS4"
  suppressMessages(library(depmixS4))
  rat <- read("rat_choices")
  run <- function() {
    set.seed(1)
    fit(depmix(choice ~ s1 + s2 + prev_choice + prev_answer, rat, 2,
      family = binomial(), ntimes = rle(rat$session)$lengths
    ), verbose = FALSE)
  }
} else {
  package <- "depmixS4"
  suppressMessages(library(depmixS4))
  speed <- read("speed")
  speed$correct <- factor(speed$correct)
  run <- function() {
    set.seed(1)
    fit(depmix(list(rt ~ 1, correct ~ 1), speed, 2,
      transition = if (arguments[2] == "lagged") ~pacc else ~1,
      family = list(gaussian(), multinomial("identity")), ntimes = as.vector(table(speed$block))
    ), verbose = FALSE)
  }
}
took <- Inf
for (attempt in 1:4) { # a fit of many seconds is timed once
  took <- min(took, system.time(fitted <- run())[["elapsed"]])
  if (took > 5) break
}
cat("\n", package, format(as.numeric(logLik(fitted)), digits = 12), took, "\n")
