"""The four top-level folders install as subpackages of paperlode, which pyproject.toml cannot say by itself."""

from setuptools import find_packages, setup

TOP_LEVEL = {f"paperlode.{name}": name for name in ("flows", "tasks", "schemas", "expectations")}

setup(
    packages=[*find_packages("src"), *TOP_LEVEL],
    package_dir={"paperlode": "src/paperlode", **TOP_LEVEL},
    package_data={"": ["py.typed", "data/**/*", "weights/**/*"]},
)
