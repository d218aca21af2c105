from .diagnostics import DiagnosticPlots
from .lecture import exercise1, exercise2, exercise3, figure5
from .post import figure1, figure2, figure3, figure4
from .study import Study, post_study, table_study
from .style import theme_post

__all__ = [
    "DiagnosticPlots",
    "Study",
    "exercise1",
    "exercise2",
    "exercise3",
    "figure1",
    "figure2",
    "figure3",
    "figure4",
    "figure5",
    "post_study",
    "table_study",
    "theme_post",
]
