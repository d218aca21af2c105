from .lecture import exercise1, exercise2, exercise3, figure5
from .post import figure1, figure2, figure3, figure4
from .study import Study, post_study, table_study
from .style import theme_post
