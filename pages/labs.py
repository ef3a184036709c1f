"""The Labs page."""

from playground.ui.labs import labs_page

labs_page()
