"""Every view, defined once. A view comes after those that it reads."""

from paperlode.answers.views import entities, indicators, joint, mentions, papers

BASIC_VIEWS = (*papers.VIEWS, *mentions.VIEWS, *entities.VIEWS, *indicators.VIEWS)
JOINT_VIEWS = joint.VIEWS
VIEWS = {view.name: view for view in (*BASIC_VIEWS, *JOINT_VIEWS)}
METRICS = [view for view in VIEWS.values() if view.stage == "metric" and view.row]
MACROS = (*mentions.MACROS, *indicators.MACROS)
