\name{knn_fit}
\alias{knn_fit}
\alias{step_fit}
\alias{predict.knn_fit}
\alias{predict.step_fit}
\title{Local Models}
\description{Predict from the nearest neighbours, or from one level on each side of a step.}
\examples{
dose <- c(1, 2, 4, 7, 11, 16)
effect <- c(3, 5, 6, 12, 14, 15)
near <- knn_fit(dose, effect, k = 2)
predict(near, c(3.2, 10))
jump <- step_fit(dose, effect)
predict(jump, c(3, 10))
}
