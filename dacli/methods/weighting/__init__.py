"""Methods for covariate shift: p(x) changes, and p(y | x) does not."""
