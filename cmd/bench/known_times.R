# Fits one model of known_times.py or known_events.py, and prints the package, its log-likelihood and its best
# time in seconds.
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
} else if (arguments[2] %in% c("deaths", "sex", "donor_age")) {
  package <- "msm"
  cav <- read("cav_full")
  covariates <- switch(arguments[2], sex = ~sex, donor_age = ~donor_age)
  control <- if (arguments[2] == "donor_age") list(fnscale = 4000, maxit = 1000) else list() # its defaults overflow
  run <- function() {
    msm::msm(state ~ years, patient, cav,
      qmatrix = cells(c(12, 14, 21, 23, 24, 32, 34)), deathexact = 4, covariates = covariates, control = control
    )
  }
} else if (arguments[2] == "fev") { # from the starting values in msm's manual
  package <- "msm"
  fev <- read("fev")
  fev$fev[fev$dead == 1] <- 999
  run <- function() {
    msm::msm(fev ~ days, patient, fev,
      qmatrix = rbind(c(0, exp(-6), exp(-9)), c(0, 0, exp(-6)), 0), deathexact = 3,
      hmodel = list(msm::hmmNorm(100, 16), msm::hmmNorm(54, 18), msm::hmmIdent(999)),
      hcovariates = list(~acute, ~acute, NULL), hcovinits = list(-8, -8, NULL), hconstraint = list(acute = c(1, 1))
    )
  }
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
