"""What this site's pages show besides charts and tables: panels, diagrams and labs, as HTML.

Each folder holds one widget's Python, JavaScript and CSS, and `pyproject.toml` names it under `widgets`.
"""
