"""The numerical methods and input checks that the models and solvers share."""
